apiVersion: apps/v1
kind: Deployment
metadata:
  name: hello-app
spec:
  selector:
    matchLabels: { app: hello-app }
  template:
    metadata:
      labels: { app: hello-app }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          # Until the first run replaces it.
          image: registry.example.com/busybox:1
          command: [sh, -c, 'mkdir -p /www && exec httpd -f -p 8080 -h /www']
          readinessProbe:
            tcpSocket: { port: 8080 }
            periodSeconds: 2
