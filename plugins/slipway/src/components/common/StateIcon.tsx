import { Box, CircularProgress, useTheme } from '@material-ui/core';
import BlockIcon from '@material-ui/icons/Block';
import CheckCircleIcon from '@material-ui/icons/CheckCircle';
import ErrorIcon from '@material-ui/icons/Error';
import RemoveCircleOutlineIcon from '@material-ui/icons/RemoveCircleOutline';
import ScheduleIcon from '@material-ui/icons/Schedule';
import type {
  BuildStatus,
  Run,
  RunState,
  WorkState,
} from '@slipway/backstage-plugin-slipway-common';
import { useT } from '../../hooks/useT';

export type State = RunState | WorkState;

const SIZE = 18;
const ICONS = {
  Queued: ScheduleIcon,
  Pending: ScheduleIcon,
  Succeeded: CheckCircleIcon,
  Failed: ErrorIcon,
  Cancelled: BlockIcon,
  Skipped: RemoveCircleOutlineIcon,
};

export function StateIcon({ state }: { state: State }): JSX.Element {
  const { palette } = useTheme();
  const { t } = useT();
  if (state === 'Running') {
    return (
      <Box
        display="inline-flex"
        flexShrink={0}
        role="img"
        aria-label={t('state.Running')}
      >
        <CircularProgress size={SIZE} thickness={5} aria-hidden />
      </Box>
    );
  }
  const Icon = ICONS[state];
  const colours: Partial<Record<State, string>> = {
    Succeeded: palette.success.main,
    Failed: palette.error.main,
  };
  return (
    <Icon
      role="img"
      aria-hidden={false}
      aria-label={t(`state.${state}`)}
      style={{
        fontSize: SIZE,
        color: colours[state] ?? palette.text.secondary,
      }}
    />
  );
}

export function StateLabel({
  state,
  text,
}: {
  state: State;
  text?: string;
}): JSX.Element {
  const { t } = useT();
  return (
    <Box
      component="span"
      display="inline-flex"
      alignItems="center"
      gridGap={6}
      whiteSpace="nowrap"
    >
      <Box component="span" display="inline-flex" aria-hidden>
        <StateIcon state={state} />
      </Box>
      {text ?? t(`state.${state}`)}
    </Box>
  );
}

export function RunStateLabel({ run }: { run: Run }): JSX.Element {
  const { t } = useT();
  return (
    <StateLabel
      state={run.state}
      text={run.cancelling ? t('state.Cancelling') : undefined}
    />
  );
}

export function BuildStateLabel({
  status: { conditions, phase = 'Pending' },
}: {
  status: BuildStatus;
}): JSX.Element {
  const ready = conditions?.find(({ type }) => type === 'Ready');
  if (ready?.reason === 'Cancelled') return <StateLabel state="Cancelled" />;
  const ended = (
    { True: 'Succeeded', False: 'Failed', Unknown: undefined } as const
  )[ready?.status ?? 'Unknown'];
  return (
    <StateLabel
      state={ended ?? (phase === 'Pending' ? 'Pending' : 'Running')}
      text={phase}
    />
  );
}
