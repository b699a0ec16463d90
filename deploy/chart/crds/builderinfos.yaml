# Written by `yarn generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: builderinfos.slipway.dev
spec:
  group: slipway.dev
  scope: Namespaced
  names:
    kind: BuilderInfo
    listKind: BuilderInfoList
    plural: builderinfos
    singular: builderinfo
    categories:
      - slipway
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: ClusterBuilder
          type: string
          jsonPath: .spec.clusterBuilder
        - name: Stack
          type: string
          jsonPath: .status.stacks[0].name
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: The stacks and buildpacks of a builder. It is read only in Slipway's system namespace.
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                clusterBuilder:
                  description: The kpack ClusterBuilder to follow. Without it, the status is left to another build system.
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
            status:
              type: object
              required:
                - stacks
                - buildpacks
              properties:
                observedGeneration:
                  type: integer
                stacks:
                  type: array
                  description: The builder's stack, once it is known.
                  items:
                    type: object
                    required:
                      - name
                      - description
                      - creationTimestamp
                      - updatedTimestamp
                    properties:
                      name:
                        type: string
                        description: The stack's id.
                      description:
                        type: string
                        description: Empty for kpack.
                      creationTimestamp:
                        type: string
                        description: When the ClusterBuilder was created.
                        format: date-time
                      updatedTimestamp:
                        type: string
                        description: When this entry was last seen to change.
                        format: date-time
                buildpacks:
                  type: array
                  description: The first buildpack of each group, as Korifi lists them.
                  items:
                    type: object
                    required:
                      - name
                      - version
                      - stack
                      - creationTimestamp
                      - updatedTimestamp
                    properties:
                      name:
                        type: string
                        description: The buildpack's id.
                      version:
                        type: string
                        description: Its resolved version.
                      stack:
                        type: string
                        description: The stack's id.
                      creationTimestamp:
                        type: string
                        description: When the ClusterBuilder was created.
                        format: date-time
                      updatedTimestamp:
                        type: string
                        description: When this entry was last seen to change.
                        format: date-time
                groups:
                  description: "The detection order: the first group that matches builds."
                  type: array
                  items:
                    type: object
                    required:
                      - buildpacks
                    properties:
                      buildpacks:
                        type: array
                        description: Every member of the group.
                        items:
                          type: object
                          required:
                            - name
                            - version
                            - optional
                          properties:
                            name:
                              type: string
                              description: The buildpack's id.
                            version:
                              type: string
                              description: Its resolved version.
                            optional:
                              type: boolean
                              description: The group can match without it.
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
