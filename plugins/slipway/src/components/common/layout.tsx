import { Box, Typography } from '@material-ui/core';
import type { ReactNode } from 'react';

export const MONOSPACE =
  'ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace';

/** Children one below the other. They may shrink, so a wide table scrolls by itself. */
export function Stack({ children }: { children: ReactNode }): JSX.Element {
  return (
    <Box
      fontFamily="fontFamily"
      display="grid"
      gridTemplateColumns="minmax(0, 1fr)"
      gridGap={16}
    >
      {children}
    </Box>
  );
}

export function Code({ children }: { children: ReactNode }): JSX.Element {
  return (
    <Typography
      component="code"
      style={{ fontFamily: MONOSPACE, fontSize: 12, overflowWrap: 'anywhere' }}
    >
      {children}
    </Typography>
  );
}
