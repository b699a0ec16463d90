FROM registry.example.com/busybox:1 AS site
COPY index.html /www/
ARG GIT_COMMIT
RUN <<END
echo "$GIT_COMMIT" >/www/commit
gzip -c /www/index.html >/www/index.html.gz
END

FROM registry.example.com/busybox:1 AS server
COPY --from=site /www /www
HEALTHCHECK CMD ["wget", "-q", "-O", "/dev/null", "http://localhost:8080"]
CMD ["httpd", "-f", "-p", "8080", "-h", "/www"]
