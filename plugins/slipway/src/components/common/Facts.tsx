import { Box, Typography } from '@material-ui/core';
import type { ReactNode } from 'react';
import { FAINT } from './layout';

export function Facts({ children }: { children: ReactNode }): JSX.Element {
  return (
    <Box
      component="dl"
      display="flex"
      flexWrap="wrap"
      gridColumnGap={32}
      gridRowGap={8}
      m={0}
    >
      {children}
    </Box>
  );
}

/** Shows nothing without a value. */
export function Fact({
  label,
  children,
}: {
  label: string;
  children: ReactNode;
}): JSX.Element | null {
  if (!children) return null;
  return (
    <div>
      <Typography component="dt" variant="caption" style={FAINT}>
        {label}
      </Typography>
      <Typography
        component="dd"
        variant="body2"
        style={{ overflowWrap: 'anywhere' }}
      >
        {children}
      </Typography>
    </div>
  );
}
