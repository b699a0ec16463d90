import { alertApiRef, useApi } from '@backstage/core-plugin-api';
import { Button } from '@material-ui/core';
import { decodeText } from '@slipway/backstage-plugin-slipway-common';
import { useRef } from 'react';
import { useT } from '../../hooks/useT';

const MAX_BYTES = 1 << 20;

export function UploadButton({
  onText,
}: {
  onText: (text: string) => void;
}): JSX.Element {
  const { t } = useT();
  const alerts = useApi(alertApiRef);
  const input = useRef<HTMLInputElement>(null);
  async function read(files: File[]): Promise<void> {
    try {
      if (files.some(({ size }) => size > MAX_BYTES))
        throw new Error(t('editor.tooLarge'));
      const texts = await Promise.all(
        files.map(async file =>
          decodeText(new Uint8Array(await file.arrayBuffer())),
        ),
      );
      if (texts.length > 0)
        onText(texts.join('\n---\n').replaceAll('\r\n', '\n'));
    } catch (error) {
      alerts.post({ severity: 'error', message: (error as Error).message });
    }
  }
  return (
    <>
      <input
        ref={input}
        hidden
        multiple
        type="file"
        accept=".yaml,.yml,.json"
        onChange={({ target }) => read([...(target.files ?? [])])}
      />
      <Button color="primary" onClick={() => input.current!.click()}>
        {t('editor.upload')}
      </Button>
    </>
  );
}
