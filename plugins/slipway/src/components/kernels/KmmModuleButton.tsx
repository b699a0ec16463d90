import { CodeSnippet } from '@backstage/core-components';
import {
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  Typography,
} from '@material-ui/core';
import {
  toKmmModule,
  type Build,
} from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import { stringify } from 'yaml';

export function KmmModuleButton({ build }: { build: Build }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const manifest = isOpen && toKmmModule(build);
  const close = (): void => setOpen(false);
  return (
    <div>
      <Button color="primary" onClick={() => setOpen(true)}>
        Load with KMM
      </Button>
      {isOpen && (
        <Dialog
          open
          fullWidth
          maxWidth="md"
          onClose={close}
          aria-labelledby="slipway-kmm-title"
        >
          <DialogTitle id="slipway-kmm-title">
            Load {build.name} on nodes
          </DialogTitle>
          <DialogContent>
            <Typography variant="body2" paragraph>
              {manifest
                ? 'Slipway builds modules, and Kernel Module Management loads them. Apply this where it runs, and again when a kernel is added.'
                : 'Kernel Module Management needs the name of the module and at least one finished image. Set moduleName, and wait for a run.'}
            </Typography>
            {manifest && (
              <CodeSnippet
                language="yaml"
                showCopyCodeButton
                text={stringify(manifest, {
                  version: '1.1',
                  aliasDuplicateObjects: false,
                })}
              />
            )}
          </DialogContent>
          <DialogActions>
            <Button onClick={close}>Close</Button>
          </DialogActions>
        </Dialog>
      )}
    </div>
  );
}
