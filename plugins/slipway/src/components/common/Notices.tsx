import { Box } from '@material-ui/core';
import Alert from '@material-ui/lab/Alert';
import { messageOf } from '../../format';

interface NoticesProps {
  error?: Error;
  /** The page still shows an earlier answer. */
  isStale?: boolean;
  warnings?: string[];
}

/** What keeps a page from being whole or current. */
export function Notices({
  error,
  isStale,
  warnings = [],
}: NoticesProps): JSX.Element | null {
  if (!error && warnings.length === 0) return null;
  return (
    <Box display="grid" gridGap={8}>
      {error && (
        <Alert severity={isStale ? 'warning' : 'error'}>
          {isStale
            ? `This page may be out of date, and will catch up by itself: ${messageOf(error)}`
            : messageOf(error)}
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
