id: org.tautline.Tautline
runtime: org.gnome.Platform
runtime-version: '50'
sdk: org.gnome.Sdk
command: tautline

finish-args:
  - --socket=wayland
  - --socket=fallback-x11
  - --share=ipc
  # Programs, libraries and source files are anywhere, and results are written beside them.
  - --filesystem=host
  # The recorder and the program run on the host.
  - --talk-name=org.freedesktop.Flatpak

cleanup:
  - /include
  - /lib/pkgconfig
  - /share/man
  - '*.a'

modules:
  - name: elfutils
    config-opts:
      - --disable-debuginfod
      - --enable-libdebuginfod
      - --disable-nls
    build-options:
      cflags: -Wno-error
      cxxflags: -Wno-error
    cleanup:
      - /bin
      - /etc
    sources:
      - type: archive
        url: https://deb.debian.org/debian/pool/main/e/elfutils/elfutils_0.188.orig.tar.bz2
        sha256: fb8b0e8d0802005b9a309c60c1d8de32dd2951b56f0c3a3cb56d21ce01595dff

  - name: capstone
    buildsystem: simple
    build-commands:
      - make PREFIX=/app CAPSTONE_ARCHS="aarch64 x86" CAPSTONE_BUILD_CORE_ONLY=yes install
    sources:
      - type: archive
        url: https://deb.debian.org/debian/pool/main/c/capstone/capstone_4.0.2.orig.tar.gz
        sha256: 7c81d798022f81e7507f1a60d6817f63aa76e489aa4e7055255f21a22f5e526a

  - name: libiberty
    buildsystem: simple
    build-commands:
      - cd libiberty && ./configure CFLAGS="$CFLAGS -std=gnu11 -fPIC" && make
      - install -Dm644 -t /app/lib libiberty/libiberty.a
      - install -Dm644 -t /app/include/libiberty include/ansidecl.h include/demangle.h include/libiberty.h
    sources:
      - type: archive
        url: https://deb.debian.org/debian/pool/main/libi/libiberty/libiberty_20230104.orig.tar.xz
        sha256: f0c873589b983a2e82287d1beea3b230959803121ede290154d44008984013ef

  - name: lowdown
    buildsystem: simple
    build-commands:
      - ./configure && make lowdown
      - install -D -t /app/bin lowdown
    cleanup:
      - '*'
    sources:
      - type: archive
        url: https://deb.debian.org/debian/pool/main/l/lowdown/lowdown_1.0.0.orig.tar.gz
        sha256: a7c9dbbd40e3e9d9296ff6ef6ac54fec83b1abe54db7b6113cd9c0f692a20c13

  - name: tautline
    buildsystem: simple
    build-commands:
      - meson setup _build --prefix=/app --libdir=lib -Dman=false -Dtests=false
      - meson install -C _build
      # What runs on the host brings its own libraries.
      - scripts/bundle /app/host _build
    sources:
      - type: dir
        path: ..
        skip: [.git, build, build-ci, build-fuzz]
