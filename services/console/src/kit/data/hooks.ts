import { ApiError, Input, Output, RouteName } from '@weir/api-contract';
import { useInfiniteQuery, useMutation, UseMutationResult, useQuery } from 'react-query';
import { resolveRange, useRange } from '../range';
import { api, queryClient } from './api';

const USUAL_REFRESH_MS = 5000;

/** What `<Loaded>` needs to know of a request. */
export interface Query<Data> {
  data: Data | undefined;
  error: ApiError | null;
  /** The data answers the previous input, and the present one is on its way. */
  isPreviousData?: boolean;
  refetch(): unknown;
}

export interface QueryOptions {
  /** False for an answer that is costly or that a form starts from. */
  refreshMs?: number | false;
  enabled?: boolean;
  keepPrevious?: boolean;
}

function call<Name extends RouteName>(name: Name, input: unknown, signal?: AbortSignal): Promise<Output<Name>> {
  return (api[name] as (input: unknown, signal?: AbortSignal) => Promise<Output<Name>>)(input, signal);
}

const settingsOf = ({ refreshMs = USUAL_REFRESH_MS, enabled = true, keepPrevious = false }: QueryOptions) =>
  ({
    refetchInterval: refreshMs,
    refetchOnWindowFocus: refreshMs !== false,
    enabled,
    keepPreviousData: keepPrevious,
  } as const);

/** Reads a route, and again every few seconds while the tab is visible. */
export function useApi<Name extends RouteName>(
  name: Name,
  input: Input<Name>,
  options: QueryOptions = {},
): Query<Output<Name>> {
  return useQuery<Output<Name>, ApiError>(
    [name, input],
    ({ signal }) => call(name, input, signal),
    settingsOf(options),
  );
}

/** As `useApi`, with `from` and `to` from the page's time range. "The last hour" moves on at each refresh. */
export function useRangedApi<Name extends RouteName>(
  name: Name,
  input: Omit<Input<Name>, 'from' | 'to'>,
  options: QueryOptions = {},
): Query<Output<Name>> {
  const { range } = useRange();
  return useQuery<Output<Name>, ApiError>(
    [name, input, range],
    ({ signal }) => call(name, { ...input, ...resolveRange(range, Date.now()) }, signal),
    settingsOf({ keepPrevious: true, ...options }),
  );
}

type PagedRoute = { [Name in RouteName]: Output<Name> extends { next: number | null } ? Name : never }[RouteName];
export type ItemOf<Name extends RouteName> = Output<Name> extends { items: (infer Item)[] } ? Item : never;

export interface PagedQuery<Item> extends Query<Item[]> {
  /** Absent on the last page. */
  loadMore?(): void;
  loadingMore: boolean;
}

/** The items of a paged route, as far as `<LoadMore>` has been pressed. */
export function usePagedApi<Name extends PagedRoute>(
  name: Name,
  input: Input<Name>,
  options: QueryOptions = {},
): PagedQuery<ItemOf<Name>> {
  type Page = { items: ItemOf<Name>[]; next: number | null };
  const query = useInfiniteQuery<Page, ApiError>(
    [name, input, 'paged'],
    ({ pageParam, signal }) =>
      call(name, { ...(input as object), cursor: pageParam }, signal) as Promise<unknown> as Promise<Page>,
    { ...settingsOf(options), getNextPageParam: (page) => page.next ?? undefined },
  );
  return {
    data: query.data?.pages.flatMap((page) => page.items),
    error: query.error,
    isPreviousData: query.isPreviousData,
    refetch: query.refetch,
    loadMore: query.hasNextPage ? () => void query.fetchNextPage() : undefined,
    loadingMore: query.isFetchingNextPage,
  };
}

export type Action<Name extends RouteName> = UseMutationResult<Output<Name>, ApiError, Input<Name>>;

/** Calls a route on `mutate(input)`, and then refreshes whatever is on the screen. */
export function useAction<Name extends RouteName>(name: Name): Action<Name> {
  return useMutation((input: Input<Name>) => call(name, input), {
    onSuccess: () => void queryClient.invalidateQueries({ predicate: (query) => query.queryKey[0] !== 'audit' }),
  });
}

export function useSession(): Query<Output<'session'>> {
  // Every button asks for it. It is read again only when a token is refused.
  return useQuery<Output<'session'>, ApiError>('session', () => api.session(), { staleTime: Infinity });
}

export function useIsOperator(): boolean {
  return useSession().data?.role === 'operator';
}

export function useOverview(): Query<Output<'overview'>> {
  return useApi('overview', {}, { refreshMs: 2000 });
}
