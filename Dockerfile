# docs/install.md has the commands that build and run this image.
ARG BASE_IMAGE=python:3.12-slim
FROM ${BASE_IMAGE}

# tini passes signals on and reaps finished kernels. git is for the dev container and the tests.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git tini \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/course
ENV PATH=/opt/venv/bin:$PATH
COPY requirements.txt .
RUN python -m venv /opt/venv && pip install --no-cache-dir -r requirements.txt

# `docker run --user` may pick any uid, so every folder that gets written in is open to all.
# The tests write beside the source and the notebooks.
COPY . .
RUN pip install --no-cache-dir --no-deps --editable . \
    && useradd --uid 1000 --create-home --shell /bin/bash learner \
    && printf '%s\n' "PS1='\w\$ '" > /home/learner/.bashrc \
    && mkdir /course \
    && chmod -R a+rX . \
    && chmod a+x docker/* \
    && chmod 1777 /course /home/learner . notebooks

ENV HOME=/home/learner \
    USER=learner \
    SHELL=/bin/bash \
    NUMBA_CACHE_DIR=/home/learner/.cache/numba \
    LISTEN_ON=0.0.0.0
USER 1000:1000

EXPOSE 8888 6006
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8888/api')"]
ENTRYPOINT ["tini", "-s", "--"]
CMD ["/opt/course/docker/start"]
