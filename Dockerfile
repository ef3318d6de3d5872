FROM python:3.12-slim

# OpenCV, which the text reader imports, links to these.
RUN apt-get update && apt-get install -y --no-install-recommends libgl1 libglib2.0-0 && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
# Add `export` for an image that can train.
ARG EXTRAS=server,vision
RUN pip install --no-cache-dir -c constraints.txt ".[$EXTRAS]" \
    && useradd --create-home factlight && install -d -o factlight /data

USER factlight
ENV FACTLIGHT_HOME=/data HF_HOME=/data/downloads
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["factlight"]
CMD ["serve", "--host", "0.0.0.0"]
