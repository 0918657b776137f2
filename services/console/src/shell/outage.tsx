import { ApiError } from '@weir/api-contract';
import { ReactNode, useRef } from 'react';
import { CloudOff } from 'react-feather';
import { Card, Empty, Notice, Prose, Time, useOverview } from '../kit';

/** When Weir's database is down, every card of a page would say so. This says it once. */
export function Outage({ children }: { children: ReactNode }): JSX.Element {
  const { data, error } = useOverview();
  // A request that has never succeeded forgets its error at each new attempt.
  const lastError = useRef<ApiError | null>(null);
  lastError.current = data ? error : error ?? lastError.current;
  const fault = lastError.current;

  if (!data && fault?.status === 503) {
    return (
      <div className="page" role="alert">
        <Card>
          <Empty icon={CloudOff} title={fault.message}>
            <Prose text={fault.cure} /> This page keeps trying.
          </Empty>
        </Card>
      </div>
    );
  }
  return (
    <>
      {data && fault && (
        <div className="outage">
          <Notice tone="bad" title={fault.message}>
            The figures below are from <Time value={data.now} />. <Prose text={fault.cure} />
          </Notice>
        </div>
      )}
      {children}
    </>
  );
}
