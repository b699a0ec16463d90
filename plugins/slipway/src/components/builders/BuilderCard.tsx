import {
  Box,
  Card,
  CardContent,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
  Typography,
} from '@material-ui/core';
import Alert from '@material-ui/lab/Alert';
import type { Builder } from '@slipway/backstage-plugin-slipway-common';
import { Stack } from '../common/layout';
import { StateLabel } from '../common/StateIcon';

function BuildpacksTable({ groups }: Pick<Builder, 'groups'>): JSX.Element {
  return (
    <TableContainer>
      <Table size="small" aria-label="Buildpacks">
        <TableHead>
          <TableRow>
            <TableCell>Group, in detection order</TableCell>
            <TableCell>Buildpack</TableCell>
            <TableCell>Version</TableCell>
          </TableRow>
        </TableHead>
        <TableBody>
          {groups.flatMap(({ buildpacks }, group) =>
            buildpacks.map(({ name, version, optional }, index) => (
              <TableRow key={`${group}/${index}`}>
                <TableCell>{group + 1}</TableCell>
                <TableCell>{optional ? `${name} (optional)` : name}</TableCell>
                <TableCell>{version}</TableCell>
              </TableRow>
            )),
          )}
        </TableBody>
      </Table>
    </TableContainer>
  );
}

export function BuilderCard({ builder }: { builder: Builder }): JSX.Element {
  const { name, cluster, ready, message, sample, stacks, groups } = builder;
  return (
    <Card component="section" aria-label={`Builder ${name}`}>
      <CardContent>
        <Stack>
          <Box display="flex" alignItems="center" gridGap={16}>
            <Box flexGrow={1}>
              <Typography variant="h6" component="h3" style={{ margin: 0 }}>
                {name}
              </Typography>
              <Typography variant="body2" color="textSecondary">
                In cluster {cluster}
              </Typography>
            </Box>
            <StateLabel
              state={ready ? 'Succeeded' : 'Pending'}
              text={ready ? 'Ready' : 'Not ready'}
            />
          </Box>
          {sample && (
            <Alert severity="info">
              This is a sample object. No kpack controller maintains it, and it
              cannot build.
            </Alert>
          )}
          {!ready && <Alert severity="warning">{message}</Alert>}
          {stacks.length > 0 && (
            <Typography variant="body2">
              <strong>Stack:</strong>{' '}
              {stacks.map(stack => stack.name).join(', ')}
            </Typography>
          )}
          {groups.length > 0 && <BuildpacksTable groups={groups} />}
        </Stack>
      </CardContent>
    </Card>
  );
}
