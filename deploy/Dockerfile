# From the root of the repository: docker build -f deploy/Dockerfile -t millrace .
FROM node:26-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && node scripts/build.js && npm ci --ignore-scripts --omit=dev --workspaces=false

FROM node:26-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN install -d -o node -g node /data
ENV NODE_ENV=production MILLRACE_HOST=0.0.0.0 MILLRACE_DATA_DIR=/data
# The number of `node`: Kubernetes cannot tell from a name that it is not root.
USER 1000:1000
EXPOSE 5678
HEALTHCHECK --interval=10s --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.MILLRACE_PORT || 5678}/healthz/readiness`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/main.js"]
CMD ["start"]
