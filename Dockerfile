FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY . .
RUN npm ci && npm pack && mv quinzee-*.tgz /quinzee.tgz

FROM node:22-bookworm-slim
# Python runs handlers, and Bubblewrap confines them where the container's profile allows it.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates python3 python3-pip python3-venv \
  && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/quinzee.tgz,target=/quinzee.tgz \
  npm install --global /quinzee.tgz && npm cache clean --force && install --directory --owner node /data
USER node
VOLUME /data
EXPOSE 8085
HEALTHCHECK --interval=5s CMD ["node", "--eval", "fetch('http://127.0.0.1:8085/health').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["quinzee"]
CMD ["serve", "--host", "0.0.0.0", "--data", "/data"]
