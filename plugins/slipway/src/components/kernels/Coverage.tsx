import { Link } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import {
  alpha,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
  useTheme,
} from '@material-ui/core';
import type {
  Build,
  KernelModuleStatus,
  TargetStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { runRouteRef } from '../../routes';
import { Code } from '../common/layout';
import { StateLabel, type State } from '../common/StateIcon';
import { KmmModuleButton } from './KmmModuleButton';

type Kernel = KernelModuleStatus['kernels'][number];

const COLUMNS = [
  'Kernel',
  'Architecture',
  'Nodes',
  'Image',
  'Signature',
  'Load test',
  'Result',
  'Run',
];
const LABELS: Record<Kernel['state'], [State, string]> = {
  Pending: ['Pending', 'Pending'],
  Building: ['Running', 'Building'],
  Signing: ['Running', 'Signing'],
  Verifying: ['Running', 'Verifying'],
  Ready: ['Succeeded', 'Built'],
  Prebuilt: ['Succeeded', 'Prebuilt'],
  Missing: ['Failed', 'Missing'],
  Unmapped: ['Failed', 'No mapping'],
  Error: ['Failed', 'Failed'],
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
  const runLink = useRouteRef(runRouteRef);
  const { palette } = useTheme();
  const [icon, label] = LABELS[state];
  const { lastRun, outOfDate } = target ?? {};
  const done = (isDone: boolean, text: string): JSX.Element | string =>
    isDone ? <StateLabel state="Succeeded" text={text} /> : '–';

  return (
    <TableRow
      style={
        icon === 'Failed'
          ? { background: alpha(palette.error.main, 0.14) }
          : undefined
      }
    >
      <TableCell>{version}</TableCell>
      <TableCell>{architecture}</TableCell>
      <TableCell>{nodes}</TableCell>
      <TableCell>
        <StateLabel
          state={icon}
          text={outOfDate ? `${label}, out of date` : label}
        />
      </TableCell>
      <TableCell>{done(signed, 'Signed')}</TableCell>
      <TableCell>{done(verified, 'Verified')}</TableCell>
      <TableCell style={{ whiteSpace: 'normal', minWidth: 200 }}>
        {state === 'Ready' ? <Code>{image}</Code> : message}
      </TableCell>
      <TableCell>
        {lastRun?.number && (
          <Link to={runLink({ id: lastRun.id })}>#{lastRun.number}</Link>
        )}
      </TableCell>
    </TableRow>
  );
}

/** Which of the fleet's kernels have a module. */
export function Coverage({ build }: { build: Build }): JSX.Element | null {
  const { kernels = [] } = build.status as Partial<KernelModuleStatus>;
  if (kernels.length === 0) return null;
  return (
    <>
      <TableContainer>
        <Table
          size="small"
          aria-label="Coverage"
          style={{ whiteSpace: 'nowrap' }}
        >
          <TableHead>
            <TableRow>
              {COLUMNS.map(column => (
                <TableCell key={column}>{column}</TableCell>
              ))}
            </TableRow>
          </TableHead>
          <TableBody>
            {kernels.map((kernel, index) => (
              <KernelRow
                key={`${kernel.version} ${kernel.architecture}`}
                kernel={kernel}
                target={build.status.targets?.[index]}
              />
            ))}
          </TableBody>
        </Table>
      </TableContainer>
      <KmmModuleButton build={build} />
    </>
  );
}
