import { Link } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import { Box, LinearProgress } from '@material-ui/core';
import { Alert } from '@material-ui/lab';
import { messageOf } from '../../format';
import { useT } from '../../hooks/useT';
import { rootRouteRef } from '../../routes';

interface NoticesProps {
  error?: Error;
  /** The page still shows an earlier answer. */
  isStale?: boolean;
  warnings?: string[];
}

function NextStep({ error }: { error: Error }): JSX.Element | null {
  const { t } = useT();
  const rootLink = useRouteRef(rootRouteRef);
  const { statusCode = 0 } = error as { statusCode?: number };
  if (statusCode === 403) return <div>{t('common.askForAccess')}</div>;
  if (statusCode !== 503) return null;
  return (
    <div>
      <Link to={`${rootLink()}/health`} underline="always" color="inherit">
        {t('common.seeHealth')}
      </Link>
    </div>
  );
}

/** What keeps a page from being whole or current. */
export function Notices({
  error,
  isStale,
  warnings = [],
}: NoticesProps): JSX.Element | null {
  const { t } = useT();
  if (!error && warnings.length === 0) return null;
  return (
    <Box display="grid" gridGap={8} style={{ overflowWrap: 'anywhere' }}>
      {error && (
        <Alert severity={isStale ? 'warning' : 'error'}>
          {isStale
            ? t('common.stale', { cause: messageOf(error) })
            : messageOf(error)}
          <NextStep error={error} />
        </Alert>
      )}
      {warnings.map(warning => (
        <Alert key={warning} severity="info">
          {warning}
        </Alert>
      ))}
    </Box>
  );
}

/** Stands in for what has not loaded. */
export function Pending({ error }: { error?: Error }): JSX.Element {
  const { t } = useT();
  return error ? (
    <Notices error={error} />
  ) : (
    <LinearProgress aria-label={t('common.loading')} />
  );
}
