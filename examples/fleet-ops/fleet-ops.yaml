apiVersion: slipway.dev/v1alpha1
kind: Pipeline
metadata:
  name: fleet-ops
  annotations:
    slipway.dev/entity: component:default/fleet-ops
spec:
  runPolicy: Manual
  timeout: 15m
  parameters:
    - name: site
      description: Names the hosts in the list.
      default: staging
    - name: hosts
      description: Each takes a second. Ask for 300 to have time to cancel; anything but a number fails the first step.
      default: '5'
    - name: max-hosts
      description: The last step fails if the list is longer than this.
      default: '500'
      enum: ['3', '50', '500']
  steps:
    - name: list
      image: registry.example.com/busybox:1
      script: |
        case $PARAM_HOSTS in
          '' | *[!0-9]*)
            echo "hosts must be a number, not '$PARAM_HOSTS'" >&2
            exit 2
            ;;
        esac
        for n in $(seq "$PARAM_HOSTS"); do echo "$PARAM_SITE-$n"; done >hosts.txt
        echo "Listed $PARAM_HOSTS hosts for $PARAM_SITE"
    - name: render
      image: registry.example.com/busybox:1
      script: |
        mkdir configs
        while read -r host; do
          echo "hostname: $host" >"configs/$host.yaml"
          printf '\033[32mRendered\033[0m configs/%s.yaml\n' "$host"
          sleep 1
        done <hosts.txt
    - name: check
      image: registry.example.com/busybox:1
      script: |
        count=$(ls configs | wc -l)
        if [ "$count" -gt "$PARAM_MAX_HOSTS" ]; then
          echo "$count hosts are more than the $PARAM_MAX_HOSTS allowed" >&2
          exit 1
        fi
        echo "$count configs are ready"
