FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ENV USE_BAZEL_VERSION=7.7.1
COPY . $SRC/passdiff
WORKDIR $SRC/passdiff
RUN bash -c 'source tools/lib/build.sh && set_up "${RUN_PACKAGES[@]}" zip'
COPY tools/oss-fuzz/build.sh $SRC/
