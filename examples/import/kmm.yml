apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata:
  name: sensor
spec:
  selector: { hardware.example.com/sensor: 'true' }
  moduleLoader:
    container:
      modprobe:
        moduleName: sensor
        parameters: [rate=50]
      kernelMappings:
        - regexp: ^6
          containerImage: registry.example.com/demo/sensor:${KERNEL_FULL_VERSION}
          build:
            dockerfileConfigMap: { name: sensor }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: sensor
data:
  Dockerfile: |
    FROM registry.example.com/busybox:1
