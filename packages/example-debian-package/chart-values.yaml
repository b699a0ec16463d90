extraKinds:
  - { kind: DebianPackage, plural: debianpackages }
