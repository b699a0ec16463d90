# Written by `yarn generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: osartifacts.slipway.dev
spec:
  group: slipway.dev
  scope: Namespaced
  names:
    kind: OSArtifact
    listKind: OSArtifactList
    plural: osartifacts
    singular: osartifact
    categories:
      - slipway
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Last run
          type: string
          jsonPath: .status.lastRun.name
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Entity
          type: string
          jsonPath: .metadata.annotations.slipway\.dev/entity
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: Turns a container image into bootable media.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              required:
                - imageName
              properties:
                runPolicy:
                  description: "When a run starts by itself: whenever an input changes, once, or never."
                  type: string
                  enum:
                    - OnChange
                    - OnCreate
                    - Manual
                timeout:
                  description: "How long a run may take. Default: `1h`."
                  type: string
                  maxLength: 24
                  pattern: ^(([0-9]{1,4}h)([0-9]{1,6}m)?([0-9]{1,6}s)?|([0-9]{1,6}m)([0-9]{1,6}s)?|[0-9]{1,6}s)$
                parameters:
                  description: Values that each run can choose.
                  maxItems: 50
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        description: "Steps see it as `PARAM_<NAME>`: upper case, `-` as `_`."
                        pattern: ^[A-Za-z][-A-Za-z0-9_]*$
                      description:
                        description: Shown in the form.
                        type: string
                        maxLength: 1024
                      default:
                        description: Without a default, every run must give a value.
                        type: string
                        maxLength: 4096
                      enum:
                        description: The only values allowed.
                        minItems: 1
                        maxItems: 100
                        type: array
                        items:
                          type: string
                          maxLength: 4096
                resources:
                  description: Compute resources for each step.
                  type: object
                  properties:
                    requests:
                      description: Reserved for a step.
                      type: object
                      properties:
                        cpu:
                          description: Cores, such as `500m`.
                          x-kubernetes-int-or-string: true
                          anyOf:
                            - type: integer
                            - type: string
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                          minimum: 0
                        memory:
                          description: Bytes, such as `2Gi`.
                          x-kubernetes-int-or-string: true
                          anyOf:
                            - type: integer
                            - type: string
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                          minimum: 0
                        ephemeral-storage:
                          description: Bytes of scratch space.
                          x-kubernetes-int-or-string: true
                          anyOf:
                            - type: integer
                            - type: string
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                          minimum: 0
                    limits:
                      description: The most a step gets.
                      type: object
                      properties:
                        cpu:
                          description: Cores, such as `500m`.
                          x-kubernetes-int-or-string: true
                          anyOf:
                            - type: integer
                            - type: string
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                          minimum: 0
                        memory:
                          description: Bytes, such as `2Gi`.
                          x-kubernetes-int-or-string: true
                          anyOf:
                            - type: integer
                            - type: string
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                          minimum: 0
                        ephemeral-storage:
                          description: Bytes of scratch space.
                          x-kubernetes-int-or-string: true
                          anyOf:
                            - type: integer
                            - type: string
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                          minimum: 0
                nodeSelector:
                  description: Labels of the nodes where pods may run.
                  type: object
                  additionalProperties:
                    type: string
                tolerations:
                  description: Taints that the pods tolerate.
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                      operator:
                        type: string
                        enum:
                          - Equal
                          - Exists
                      value:
                        type: string
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                      tolerationSeconds:
                        type: integer
                serviceAccountName:
                  description: A service account that the namespace's rules list. Without one, no token is mounted.
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                imagePullSecrets:
                  description: Docker config Secrets for pulling images.
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 253
                        description: Its name, in the build's namespace.
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                imageName:
                  type: string
                  maxLength: 512
                  description: "The root filesystem: an image with a kernel and live-boot."
                  pattern: ^[^-\s][^\s]*$
                engine:
                  description: "How the media are made. Default: `Live`."
                  type: string
                  enum:
                    - Live
                iso:
                  description: "Make an ISO that boots on BIOS and UEFI. Default: `true`."
                  type: boolean
                  x-kubernetes-validations:
                    - rule: self
                      message: "must be true: an ISO is the only output"
                cloudConfigRef:
                  description: A Secret with the cloud config to put on the ISO.
                  type: object
                  required:
                    - name
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: Its name, in the build's namespace.
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    key:
                      description: "Default: `userdata`."
                      type: string
                      maxLength: 253
                      pattern: ^[-._a-zA-Z0-9]+$
                outputImage:
                  description: An image to push, with the ISO and its checksum in `/build`.
                  type: object
                  required:
                    - registry
                    - repository
                    - tag
                  x-kubernetes-validations:
                    - rule: "!has(self.username) || has(self.passwordSecretKeyRef)"
                      message: username needs passwordSecretKeyRef
                  properties:
                    registry:
                      type: string
                      minLength: 1
                      maxLength: 255
                      description: A host, with its port if it has one.
                      pattern: ^\S+$
                    repository:
                      type: string
                      minLength: 1
                      maxLength: 255
                      description: The path below that host.
                      pattern: ^\S+$
                    tag:
                      type: string
                      minLength: 1
                      maxLength: 255
                      description: May use `${RUN_NUMBER}` and parameters.
                      pattern: ^\S+$
                    username:
                      description: Who pushes.
                      type: string
                      minLength: 1
                      maxLength: 255
                    passwordSecretKeyRef:
                      description: That user's password. Without `username`, a whole Docker config.
                      type: object
                      required:
                        - name
                        - key
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          description: Its name, in the build's namespace.
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        key:
                          type: string
                          maxLength: 253
                          description: The key that holds the value.
                          pattern: ^[-._a-zA-Z0-9]+$
                volume:
                  description: "The work volume. Default: `slipway.defaultVolume`."
                  type: object
                  x-kubernetes-validations:
                    - rule: "!(has(self.size) && has(self.resources))"
                      message: set either size or resources, not both
                  properties:
                    size:
                      description: Room for the unpacked image and the ISO.
                      x-kubernetes-int-or-string: true
                      anyOf:
                        - type: integer
                        - type: string
                      pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                      minimum: 0
                    resources:
                      description: The size, as a PersistentVolumeClaim writes it.
                      type: object
                      required:
                        - requests
                      properties:
                        requests:
                          type: object
                          required:
                            - storage
                          properties:
                            storage:
                              x-kubernetes-int-or-string: true
                              anyOf:
                                - type: integer
                                - type: string
                              pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE])?$
                              minimum: 0
                    storageClassName:
                      description: Its class.
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    accessModes:
                      description: "Default: `ReadWriteOnce`."
                      minItems: 1
                      maxItems: 3
                      type: array
                      items:
                        type: string
                        enum:
                          - ReadWriteOnce
                          - ReadWriteOncePod
                          - ReadWriteMany
            status:
              type: object
              properties:
                phase:
                  type: string
                observedGeneration:
                  type: integer
                lastRun:
                  type: object
                  required:
                    - id
                    - name
                    - state
                    - createdAt
                  properties:
                    id:
                      type: string
                    name:
                      type: string
                    number:
                      type: integer
                    state:
                      type: string
                      enum:
                        - Queued
                        - Running
                        - Succeeded
                        - Failed
                        - Cancelled
                    createdAt:
                      type: string
                      format: date-time
                    finishedAt:
                      type: string
                      format: date-time
                lastRunNumber:
                  type: integer
                targets:
                  type: array
                  items:
                    type: object
                    required:
                      - target
                      - state
                      - reason
                      - message
                      - attempt
                    properties:
                      target:
                        type: object
                        additionalProperties:
                          type: string
                      state:
                        type: string
                        enum:
                          - Pending
                          - Running
                          - Succeeded
                          - Failed
                      reason:
                        type: string
                      message:
                        type: string
                      inputHash:
                        description: The inputs that were last built or tried.
                        type: string
                      attempt:
                        type: integer
                        description: How many automatic runs the target has had.
                      outOfDate:
                        description: The inputs have changed since the last run.
                        type: boolean
                      lastRun:
                        type: object
                        required:
                          - id
                          - name
                          - state
                          - createdAt
                        properties:
                          id:
                            type: string
                          name:
                            type: string
                          number:
                            type: integer
                          state:
                            type: string
                            enum:
                              - Queued
                              - Running
                              - Succeeded
                              - Failed
                              - Cancelled
                          createdAt:
                            type: string
                            format: date-time
                          finishedAt:
                            type: string
                            format: date-time
                      image:
                        type: string
                      digest:
                        type: string
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
                        format: date-time
