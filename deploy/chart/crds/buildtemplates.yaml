# Written by `yarn generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: buildtemplates.slipway.dev
spec:
  group: slipway.dev
  scope: Namespaced
  names:
    kind: BuildTemplate
    listKind: BuildTemplateList
    plural: buildtemplates
    singular: buildtemplate
    categories:
      - slipway
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: Steps and a Dockerfile for SourceBuilds to share. Those in Slipway's system namespace are for every namespace.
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
                description:
                  description: What it is for.
                  type: string
                  maxLength: 1024
                steps:
                  description: Run in order, in the sub-project's folder.
                  minItems: 1
                  maxItems: 10
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                    x-kubernetes-validations:
                      - rule: "!(has(self.script) && has(self.command))"
                        message: set either script or command, not both
                      - rule: has(self.script) || has(self.command) || has(self.image)
                        message: set script or command, or an image with an entrypoint
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        description: Unique among the steps.
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      image:
                        description: "Default: the toolbox image."
                        type: string
                        maxLength: 512
                        pattern: ^[^-\s][^\s]*$
                      script:
                        description: Run by `/bin/sh -e`, or by the program on its `#!` line. The image needs `/bin/sh` either way.
                        type: string
                        minLength: 1
                        maxLength: 32768
                      command:
                        description: A program and its arguments. `$(NAME)` expands a variable.
                        minItems: 1
                        type: array
                        items:
                          type: string
                      args:
                        description: Further arguments, for the command or the script.
                        type: array
                        items:
                          type: string
                      env:
                        description: Environment variables.
                        maxItems: 100
                        type: array
                        items:
                          type: object
                          required:
                            - name
                          x-kubernetes-validations:
                            - rule: "!(has(self.value) && has(self.valueFrom))"
                              message: set either value or valueFrom
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The variable's name.
                              pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                            value:
                              description: Its value. `$(NAME)` expands a parameter or an earlier one.
                              type: string
                              maxLength: 32768
                            valueFrom:
                              description: Where to read its value.
                              type: object
                              x-kubernetes-validations:
                                - rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                                  message: set either secretKeyRef or configMapKeyRef
                              properties:
                                secretKeyRef:
                                  description: "A Secret labelled `slipway.dev/secret: build`."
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
                                configMapKeyRef:
                                  description: A ConfigMap.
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
                dockerfile:
                  description: "The text of the Dockerfile that is built after the steps. Default: the folder's `Dockerfile`, which a step may write."
                  type: string
                  minLength: 1
                  maxLength: 32768
