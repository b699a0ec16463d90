import { alpha, TableCell, TableRow, useTheme } from '@material-ui/core';
import type {
  Build,
  KernelModuleStatus,
  TargetStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { useT } from '../../hooks/useT';
import { Code, DataTable } from '../common/layout';
import { RunLink } from '../common/links';
import { StateLabel, type State } from '../common/StateIcon';
import { KmmModuleButton } from './KmmModuleButton';

type Kernel = KernelModuleStatus['kernels'][number];

const ICONS: Record<Kernel['state'], State> = {
  Pending: 'Pending',
  Building: 'Running',
  Signing: 'Running',
  Verifying: 'Running',
  Ready: 'Succeeded',
  Prebuilt: 'Succeeded',
  Missing: 'Failed',
  Unmapped: 'Failed',
  Error: 'Failed',
};

function KernelRow({
  kernel,
  target,
}: {
  kernel: Kernel;
  target?: TargetStatus;
}): JSX.Element {
  const {
    version,
    architecture,
    nodes,
    state,
    signed,
    verified,
    image,
    message,
  } = kernel;
  const { t } = useT();
  const { palette } = useTheme();
  const icon = ICONS[state];
  const label = t(`coverage.${state}`);
  const { lastRun, outOfDate } = target ?? {};
  const done = (isDone: boolean, text: string): JSX.Element | string =>
    isDone ? <StateLabel state="Succeeded" text={text} /> : '–';

  return (
    <TableRow
      style={{
        whiteSpace: 'nowrap',
        background:
          icon === 'Failed' ? alpha(palette.error.main, 0.14) : undefined,
      }}
    >
      <TableCell>{version}</TableCell>
      <TableCell>{architecture}</TableCell>
      <TableCell>{nodes}</TableCell>
      <TableCell>
        <StateLabel
          state={icon}
          text={outOfDate ? t('builds.outOfDate', { state: label }) : label}
        />
      </TableCell>
      <TableCell>{done(signed, t('coverage.signed'))}</TableCell>
      <TableCell>{done(verified, t('coverage.verified'))}</TableCell>
      <TableCell style={{ whiteSpace: 'normal', minWidth: 200 }}>
        {state === 'Ready' ? <Code>{image}</Code> : message}
      </TableCell>
      <TableCell>
        {lastRun?.number && (
          <RunLink id={lastRun.id}>#{lastRun.number}</RunLink>
        )}
      </TableCell>
    </TableRow>
  );
}

/** Which of the fleet's kernels have a module. */
export function Coverage({ build }: { build: Build }): JSX.Element | null {
  const { kernels = [] } = build.status as Partial<KernelModuleStatus>;
  const { t } = useT();
  if (kernels.length === 0) return null;
  const columns = [
    t('coverage.kernel'),
    t('coverage.architecture'),
    t('coverage.nodes'),
    t('coverage.image'),
    t('coverage.signature'),
    t('coverage.loadTest'),
    t('builds.result'),
    t('runs.run'),
  ];
  return (
    <>
      <DataTable label={t('coverage.title')} columns={columns}>
        {kernels.map((kernel, index) => (
          <KernelRow
            key={`${kernel.version} ${kernel.architecture}`}
            kernel={kernel}
            target={build.status.targets?.[index]}
          />
        ))}
      </DataTable>
      <KmmModuleButton build={build} />
    </>
  );
}
