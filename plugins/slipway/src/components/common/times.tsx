import { DateTime } from 'luxon';
import useInterval from 'react-use/esm/useInterval';
import useUpdate from 'react-use/esm/useUpdate';
import { formatDuration } from '../../format';

/** How long something took, or has taken so far. */
export function Elapsed(props: {
  startedAt?: string;
  finishedAt?: string;
}): JSX.Element | null {
  const { startedAt, finishedAt } = props;
  useInterval(useUpdate(), startedAt && !finishedAt ? 1000 : null);
  if (!startedAt) return null;
  const end = finishedAt ? Date.parse(finishedAt) : Date.now();
  return <>{formatDuration(end - Date.parse(startedAt))}</>;
}

export function Ago({ at }: { at: string }): JSX.Element {
  useInterval(useUpdate(), 30_000);
  const time = DateTime.fromISO(at);
  const isRecent = time.diffNow().as('minutes') > -1;
  return (
    <time
      dateTime={at}
      title={time.toLocaleString(DateTime.DATETIME_FULL_WITH_SECONDS)}
    >
      {isRecent ? 'just now' : time.toRelative({ locale: 'en' })}
    </time>
  );
}
