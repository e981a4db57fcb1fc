FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY migrations migrations
COPY service service
RUN python -m venv --without-pip /opt/roundkeeper \
    && pip --python /opt/roundkeeper/bin/python install --no-cache-dir .

FROM python:3.11-slim
COPY --from=build /opt/roundkeeper /opt/roundkeeper
ENV PATH=/opt/roundkeeper/bin:$PATH
# A number, so that Kubernetes can tell that it is not root. The service writes only to /tmp.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
# The image has no Postgres of its own: set ROUNDKEEPER_DATABASE_URL.
ENTRYPOINT ["roundkeeper"]
CMD ["serve", "--host", "0.0.0.0"]
