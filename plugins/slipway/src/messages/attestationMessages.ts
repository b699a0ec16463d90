export const attestationMessages = {
  attestation: {
    title: 'Signature and provenance',
    Attested: 'Attested',
    Failed: 'Not attested',
    signedWith:
      'The portal signed what this run published with the key {{id}}.',
    key: 'Public key',
    provenance: 'Provenance',
    subject: 'What to verify',
    Image: 'Image {{name}}',
    Platform: 'Image of {{name}} for {{platform}}',
    Artifact: 'The files in {{name}}',
    File: 'File {{name}}',
    forImage: 'Download the public key, and run these with cosign 3:',
    forFile:
      'Download the public key, the provenance and the file into one folder, and run this with cosign 3:',
    copy: 'Copy the commands',
  },
} as const;
