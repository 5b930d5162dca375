# Untried: this image has never been built.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM node:22-bookworm-slim
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY models models
COPY plugins plugins
COPY schema schema
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/itemwise \
  && mkdir /data /cache && chown node:node /data /cache

USER node
ENV HOST=0.0.0.0 ITEMWISE_DATA_DIR=/data ITEMWISE_CACHE_DIR=/cache
VOLUME /data /cache
EXPOSE 4000
ENTRYPOINT ["itemwise"]
CMD ["serve"]
