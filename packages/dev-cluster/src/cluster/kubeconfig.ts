export type Access = {
  server: string;
  /** The certificate to trust, as PEM in base 64. */
  caData: string;
  token: string;
};

export function kubeconfigText({ server, caData, token }: Access): string {
  const name = 'slipway-local';
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [
      { name, cluster: { server, 'certificate-authority-data': caData } },
    ],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return `${JSON.stringify(config, undefined, 2)}\n`;
}
