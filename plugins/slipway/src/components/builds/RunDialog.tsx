import { useApi, useRouteRef } from '@backstage/core-plugin-api';
import {
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  TextField,
  Typography,
} from '@material-ui/core';
import type {
  Build,
  ParameterSpec,
  RunTarget,
  TargetStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { useMemo, useState, type FormEvent } from 'react';
import { useNavigate } from 'react-router-dom';
import useAsyncFn from 'react-use/esm/useAsyncFn';
import { slipwayApiRef } from '../../api';
import { runRouteRef } from '../../routes';
import { Stack } from '../common/layout';
import { Notices } from '../common/Notices';
import { FIELD, TargetField } from './TargetField';

interface RunDialogProps {
  build: Build;
  targets: TargetStatus[];
  onClose: () => void;
}

function ParameterField(props: {
  parameter: ParameterSpec;
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  const {
    name,
    description,
    enum: choices,
    default: fallback,
  } = props.parameter;
  return (
    <TextField
      {...FIELD}
      id={`slipway-parameter-${name}`}
      label={name}
      helperText={description}
      required={fallback === undefined}
      select={Boolean(choices)}
      value={props.value}
      onChange={event => props.onChange(event.target.value)}
    >
      {choices &&
        [...new Set([...(fallback === undefined ? [''] : []), ...choices])].map(
          choice => <option key={choice}>{choice}</option>,
        )}
    </TextField>
  );
}

export function RunDialog({
  build,
  targets,
  onClose,
}: RunDialogProps): JSX.Element {
  const api = useApi(slipwayApiRef);
  const navigate = useNavigate();
  const runLink = useRouteRef(runRouteRef);
  const declared = build.spec?.parameters ?? [];
  const takesAnyKernel = build.kind === 'KernelModule';
  const hasChoice = takesAnyKernel || targets.length > 1;
  const [parameters, setParameters] = useState<Record<string, string>>({});
  const [target, setTarget] = useState<RunTarget>();
  // Sending the same form twice, as after a lost answer, must start one run.
  const request = useMemo(
    () => ({
      parameters,
      target,
      idempotencyKey: crypto.getRandomValues(new Uint32Array(4)).join('-'),
    }),
    [parameters, target],
  );

  const [{ loading, error }, start] = useAsyncFn(async () => {
    const { items } = await api.startRuns(build, request);
    onClose();
    if (items.length === 1) navigate(runLink({ id: items[0].id }));
  }, [api, build, request, onClose, navigate, runLink]);

  function submit(event: FormEvent): void {
    event.preventDefault();
    void start();
  }

  return (
    <Dialog
      open
      fullWidth
      onClose={onClose}
      aria-labelledby="slipway-run-title"
    >
      <form onSubmit={submit}>
        <DialogTitle id="slipway-run-title">Run {build.name}</DialogTitle>
        <DialogContent>
          <Stack>
            {hasChoice && (
              <TargetField
                targets={targets}
                takesAnyKernel={takesAnyKernel}
                onChange={setTarget}
              />
            )}
            {declared.map(parameter => {
              const { name, default: fallback = '' } = parameter;
              return (
                <ParameterField
                  key={name}
                  parameter={parameter}
                  value={
                    Object.hasOwn(parameters, name)
                      ? parameters[name]
                      : fallback
                  }
                  onChange={value =>
                    setParameters({ ...parameters, [name]: value })
                  }
                />
              );
            })}
            {declared.length === 0 && !hasChoice && (
              <Typography variant="body2">
                This starts a run in {build.cluster}/{build.namespace}. The
                build has no parameters.
              </Typography>
            )}
            <Notices error={error} />
          </Stack>
        </DialogContent>
        <DialogActions>
          <Button onClick={onClose}>Close</Button>
          <Button
            type="submit"
            variant="contained"
            color="primary"
            disabled={loading}
          >
            Start
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
