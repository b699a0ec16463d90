import { LinkButton } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import { Box, Button, Typography } from '@material-ui/core';
import PlayArrowIcon from '@material-ui/icons/PlayArrow';
import { Alert } from '@material-ui/lab';
import type { Build } from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import { useT } from '../../hooks/useT';
import { editRouteRef } from '../../routes';
import { Note, Row, Section } from '../common/layout';
import { RunLink } from '../common/links';
import { BuildStateLabel } from '../common/StateIcon';
import { Ago } from '../common/times';
import { Coverage } from '../kernels/Coverage';
import { DeleteDialog } from './DeleteDialog';
import { RunDialog } from './RunDialog';
import { ScheduleRow } from './ScheduleRow';
import { TargetsTable } from './TargetsTable';

export function BuildCard({ build }: { build: Build }): JSX.Element {
  const { t } = useT();
  const { name, kind, cluster, namespace, status, access } = build;
  const editLink = useRouteRef(editRouteRef)({
    cluster,
    namespace,
    kind,
    name,
  });
  const [dialog, setDialog] = useState<'run' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const { lastRun, schedule } = status;
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  const targets = (status.targets ?? []).filter(
    ({ target }) => Object.keys(target).length > 0,
  );

  const actions = (
    <Row gap={8}>
      <Box mr={1} display="flex">
        <BuildStateLabel status={status} />
      </Box>
      {access.write.allowed && (
        <>
          <LinkButton to={editLink} color="primary">
            {t('builds.edit')}
          </LinkButton>
          <Button color="primary" onClick={() => setDialog('delete')}>
            {t('builds.delete')}
          </Button>
        </>
      )}
      <Button
        variant="contained"
        color="primary"
        startIcon={<PlayArrowIcon />}
        disabled={!access.start.allowed}
        onClick={() => setDialog('run')}
      >
        {t('builds.run')}
      </Button>
    </Row>
  );
  return (
    <Section title={name} label={`${kind} ${name}`} actions={actions}>
      <Box mt={-2}>
        <Note>
          {t('builds.place', { kind, place: `${cluster}/${namespace}` })}
        </Note>
      </Box>
      <Typography variant="body2" style={{ overflowWrap: 'anywhere' }}>
        {ready?.message}{' '}
        {lastRun && (
          <>
            <RunLink id={lastRun.id}>{t('builds.lastRun')}</RunLink>:{' '}
            <Ago at={lastRun.createdAt} />.
          </>
        )}
      </Typography>
      {!access.start.allowed && (
        <Alert severity="warning">{access.start.reason}</Alert>
      )}
      {schedule && <ScheduleRow build={build} schedule={schedule} />}
      {kind === 'KernelModule' ? (
        <Coverage build={build} />
      ) : (
        targets.length > 0 && <TargetsTable targets={targets} />
      )}
      {dialog === 'run' && (
        <RunDialog build={build} targets={targets} onClose={close} />
      )}
      {dialog === 'delete' && <DeleteDialog build={build} onClose={close} />}
    </Section>
  );
}
