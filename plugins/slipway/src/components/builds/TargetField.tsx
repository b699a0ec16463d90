import { Box, TextField } from '@material-ui/core';
import type {
  RunTarget,
  TargetStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import { formatTarget } from '../../format';
import { useT } from '../../hooks/useT';
import { FIELD } from '../common/layout';

interface TargetFieldProps {
  targets: TargetStatus[];
  takesAnyKernel: boolean;
  /** Gets nothing when every target is chosen. */
  onChange: (target?: RunTarget) => void;
}

const OTHER = 'other';

export function TargetField({
  targets,
  takesAnyKernel,
  onChange,
}: TargetFieldProps): JSX.Element {
  const { t } = useT();
  const [choice, setChoice] = useState(targets.length > 0 ? '' : OTHER);
  const [other, setOther] = useState({ kernel: '', architecture: 'amd64' });

  function update(nextChoice: string, nextOther: typeof other): void {
    setChoice(nextChoice);
    setOther(nextOther);
    if (nextChoice === OTHER)
      onChange({ ...nextOther, kernel: nextOther.kernel.trim() });
    else onChange(nextChoice ? JSON.parse(nextChoice) : undefined);
  }

  return (
    <>
      <TextField
        {...FIELD}
        select
        id="slipway-target"
        label={t('run.target')}
        value={choice}
        onChange={event => update(event.target.value, other)}
      >
        {targets.length > 0 && (
          <option value="">{t('start.allTargets')}</option>
        )}
        {targets.map(({ target }) => (
          <option key={formatTarget(target)} value={JSON.stringify(target)}>
            {formatTarget(target)}
          </option>
        ))}
        {takesAnyKernel && (
          <option value={OTHER}>{t('start.anotherKernel')}</option>
        )}
      </TextField>
      {choice === OTHER && (
        <Box display="grid" gridTemplateColumns="2fr 1fr" gridGap={16}>
          <TextField
            {...FIELD}
            required
            id="slipway-kernel"
            label={t('start.kernel')}
            helperText={t('start.kernelHint')}
            value={other.kernel}
            onChange={event =>
              update(OTHER, { ...other, kernel: event.target.value })
            }
          />
          <TextField
            {...FIELD}
            select
            id="slipway-architecture"
            label={t('coverage.architecture')}
            value={other.architecture}
            onChange={event =>
              update(OTHER, { ...other, architecture: event.target.value })
            }
          >
            {['amd64', 'arm64', 'ppc64le', 's390x'].map(name => (
              <option key={name}>{name}</option>
            ))}
          </TextField>
        </Box>
      )}
    </>
  );
}
