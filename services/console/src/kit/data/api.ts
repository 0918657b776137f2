import { ApiError, createClient } from '@weir/api-contract';
import { QueryCache, QueryClient } from 'react-query';

const TOKEN_KEY = 'weir.token';

/** The token lasts as long as the tab, and never enters an address or a cookie. */
export const storedToken = {
  read: (): string | null => sessionStorage.getItem(TOKEN_KEY),
  write: (token: string): void => sessionStorage.setItem(TOKEN_KEY, token),
  forget: (): void => sessionStorage.removeItem(TOKEN_KEY),
};

export const api = createClient({ fetch: (url, init) => fetch(url, init), token: storedToken.read });

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, staleTime: 2000 } },
  queryCache: new QueryCache({
    onError(error) {
      // A token that was withdrawn leads back to the sign-in page.
      if (error instanceof ApiError && error.status === 401) void queryClient.invalidateQueries('session');
    },
  }),
});
