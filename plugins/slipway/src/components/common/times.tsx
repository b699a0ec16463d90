import { DateTime } from 'luxon';
import useInterval from 'react-use/esm/useInterval';
import useUpdate from 'react-use/esm/useUpdate';
import { formatDuration } from '../../format';
import { useT } from '../../hooks/useT';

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
  const { t } = useT();
  const time = DateTime.fromISO(at);
  const isRecent =
    Math.abs(time.diffNow().as('minutes')) < 1 &&
    time.diffNow().as('seconds') < 5;
  return (
    <time
      dateTime={at}
      title={time.toLocaleString(DateTime.DATETIME_FULL_WITH_SECONDS)}
    >
      {isRecent ? t('common.justNow') : time.toRelative({ locale: 'en' })}
    </time>
  );
}
