FROM registry.example.com/busybox:1
COPY index.html /www/
ARG GIT_COMMIT
RUN echo "$GIT_COMMIT" >/www/commit
CMD ["httpd", "-f", "-p", "8080", "-h", "/www"]
