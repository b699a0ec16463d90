export const formMessages = {
  editor: {
    OnChange:
      'A run starts when you save, if the inputs have changed, and whenever they change.',
    OnCreate: 'One run starts when the build is created.',
    Manual: 'Saving starts no run.',
    leaveOut: 'Leave out',
    document: 'Document',
    secret:
      'Its values replace any earlier ones. Once saved, they cannot be read back here.',
    name: 'Name',
    preview: 'What would run',
    unchecked:
      'Give the build a name, and it is checked against the cluster as you type.',
    pushes: 'Pushes',
    unsaved: 'Your changes are not saved.',
    emptySecret: 'needs a value',
    notYaml: 'The form returns once the YAML is valid. {{problem}}',
    manifests: 'Manifests',
    save: 'Save',
    create: 'Create',
    cancel: 'Cancel',
    createTitle: 'New build for {{name}}',
    placement: 'It runs in {{place}}.',
    registries: 'It may push below {{prefixes}}.',
    conflict:
      'Someone has changed this build since you opened it. Copy your YAML, and reload the page.',
    editTitle: 'Edit {{name}}',
    tooLarge: 'A file may have up to 1 MB.',
    upload: 'Upload',
    converted: 'Converted',
    convertedHow:
      'This is what would be saved. Change the YAML until it passes; the form opens when you edit the build afterwards.',
    copyConverted: 'Copy the converted manifests',
    paste:
      'Paste YAML or JSON beside this, or upload files. Slipway takes its own manifests, a Kairos OSArtifact, a KMM Module, and a KubeKey Pipeline or Playbook with its Inventory and Config.',
    importHint:
      'Paste or upload manifests, also those of Kairos, KMM and KubeKey.',
    import: 'Import',
  },
  form: {
    yes: 'Yes',
    no: 'No',
    default: 'Default',
    none: 'None',
    unknownName: '{{name}} (not available)',
    create: 'New {{kind}}…',
    replace: 'Replace',
    notYaml: 'This is not valid YAML, and would not be saved.',
    remove: 'Remove {{label}}',
    add: 'Add {{label}}',
    moreOf: 'More fields of {{label}}',
    more: 'More fields',
    addTo: 'Add to {{label}}',
    key: 'New key',
    keyOf: 'New key of {{label}}',
    addKey: 'Add key',
  },
} as const;
