FROM ${{ values.registry }}/busybox:1
CMD ["echo", "Hello from ${{ values.name }}"]
