FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags '-s -w' -o /idunify ./cmd/idunify

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /idunify /usr/local/bin/idunify
RUN useradd --create-home idunify
USER idunify
WORKDIR /home/idunify
ENTRYPOINT ["idunify"]
