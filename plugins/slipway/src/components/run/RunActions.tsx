import { useApi, useRouteRef } from '@backstage/core-plugin-api';
import { Button } from '@material-ui/core';
import LinkIcon from '@material-ui/icons/Link';
import ReplayIcon from '@material-ui/icons/Replay';
import StopIcon from '@material-ui/icons/Stop';
import { isFinished, type Run } from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import { useNavigate } from 'react-router-dom';
import useAsyncFn from 'react-use/esm/useAsyncFn';
import useCopyToClipboard from 'react-use/esm/useCopyToClipboard';
import { slipwayApiRef } from '../../api';
import { newIdempotencyKey } from '../../format';
import { useT } from '../../hooks/useT';
import { runRouteRef } from '../../routes';
import { Row } from '../common/layout';
import { DownloadButton } from './DownloadButton';

function RerunButton({
  run,
  fromFailedPhase,
  onError,
}: {
  run: Run;
  fromFailedPhase?: boolean;
  onError: (error: Error) => void;
}): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const navigate = useNavigate();
  const runLink = useRouteRef(runRouteRef);
  const [idempotencyKey] = useState(newIdempotencyKey);
  const [{ loading }, rerun] = useAsyncFn(
    () =>
      api
        .rerun(run.id, { fromFailedPhase, idempotencyKey })
        .then(({ id }) => navigate(runLink({ id })), onError),
    [api, run.id, fromFailedPhase, idempotencyKey, navigate, runLink, onError],
  );
  return (
    <Button
      variant="outlined"
      color="primary"
      startIcon={<ReplayIcon />}
      disabled={!run.access.start.allowed || loading}
      onClick={rerun}
    >
      {fromFailedPhase
        ? t('run.resume', { phase: run.failure!.phase! })
        : t('run.rerun')}
    </Button>
  );
}

export function RunActions({
  run,
  onChange,
  onError,
}: {
  run: Run;
  onChange: () => void;
  onError: (error: Error) => void;
}): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const { id, access, state, failure, phases } = run;
  const [{ value: copied }, copy] = useCopyToClipboard();
  const [{ loading }, cancel] = useAsyncFn(
    () => api.cancelRun(id).then(onChange, onError),
    [api, id, onChange, onError],
  );
  return (
    <Row gap={8}>
      <Button
        color="primary"
        startIcon={<LinkIcon />}
        onClick={() => copy(window.location.href)}
      >
        {copied === window.location.href ? t('run.copied') : t('run.copyLink')}
      </Button>
      {access.read.allowed && run.startedAt && (
        <DownloadButton runId={id} label={t('run.downloadLog')} />
      )}
      {failure?.phase && phases[0].state === 'Succeeded' && (
        <RerunButton run={run} fromFailedPhase onError={onError} />
      )}
      {isFinished(state) ? (
        <RerunButton run={run} onError={onError} />
      ) : (
        <Button
          variant="outlined"
          color="primary"
          startIcon={<StopIcon />}
          disabled={!access.cancel.allowed || loading || run.cancelling}
          onClick={cancel}
        >
          {t('run.cancel')}
        </Button>
      )}
    </Row>
  );
}
