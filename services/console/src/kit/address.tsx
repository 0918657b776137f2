import { ComponentProps } from 'react';
import { Link as RouterLink, useLocation, useNavigate } from 'react-router-dom';

export type Params = Record<string, string | string[] | number | null | undefined>;

const RANGE_KEYS = ['range', 'from', 'to'];

function withChanges(search: URLSearchParams, changes: Params): string {
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === '') search.delete(key);
    else if (!Array.isArray(value)) search.set(key, String(value));
    else {
      search.delete(key);
      for (const item of value) search.append(key, item);
    }
  }
  return search.toString() && `?${search}`;
}

/** Such as `address('/dead-letters', { table })`. Empty values are left out. */
export const address = (path: string, params: Params): string => path + withChanges(new URLSearchParams(), params);

export const tableAddress = (table: string): string => `/tables/${encodeURIComponent(table)}`;

/** Changes some parameters of the address. With `push`, the Back button undoes it. */
export function useSetParams(): (changes: Params, options?: { push?: boolean }) => void {
  const navigate = useNavigate();
  return (changes, { push = false } = {}) =>
    navigate(
      { pathname: window.location.pathname, search: withChanges(new URLSearchParams(window.location.search), changes) },
      { replace: !push },
    );
}

/** State that lives in the address, so that a link shows a colleague the same view. */
export function useParam(key: string): [string | undefined, (value: string | undefined) => void] {
  const setParams = useSetParams();
  return [new URLSearchParams(useLocation().search).get(key) || undefined, (value) => setParams({ [key]: value })];
}

/** A parameter with a few valid values, of which the first is the default. */
export function useChoice<Value extends string>(
  key: string,
  values: readonly Value[],
): [Value, (value: Value) => void] {
  const [text, setText] = useParam(key);
  return [
    values.find((value) => value === text) ?? values[0],
    (value) => setText(value === values[0] ? undefined : value),
  ];
}

/** Adds the present time range to an address that has none. */
export function useKeepRange(): (to: string) => string {
  const present = new URLSearchParams(useLocation().search);
  return (to) => {
    const [path, query] = to.split('?');
    const search = new URLSearchParams(query);
    if (RANGE_KEYS.some((key) => search.has(key))) return to;
    return path + withChanges(search, Object.fromEntries(RANGE_KEYS.map((key) => [key, present.get(key)])));
  };
}

/** A link within the console, which takes the time range along. */
export function Link({ to, ...rest }: Omit<ComponentProps<typeof RouterLink>, 'to'> & { to: string }): JSX.Element {
  return <RouterLink to={useKeepRange()(to)} {...rest} />;
}
