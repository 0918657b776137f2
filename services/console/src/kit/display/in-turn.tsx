import { ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { queryClient } from '../data/api';
import { Skeleton } from './states';

const LOOK_EVERY_MS = 100;

/**
 * Holds back a part that is below the screen while other requests are under way. A page has up to a dozen queries, and
 * those in view would otherwise share the database with all the rest.
 */
export function InTurn({ height, children }: { height: number; children: ReactNode }): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  const [isDue, setDue] = useState(false);
  useLayoutEffect(() => {
    if (isDue) return undefined;
    const isInView = (): boolean => (place.current?.getBoundingClientRect().top ?? 0) < innerHeight;
    setDue(isInView());
    const timer = setInterval(() => setDue(isInView() || queryClient.isFetching() === 0), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, [isDue]);
  if (isDue) return <>{children}</>;
  return (
    <div ref={place}>
      <Skeleton height={height} />
    </div>
  );
}
