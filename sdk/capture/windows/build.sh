#!/usr/bin/env bash
# Makes build/davit-capture-windows-x64.zip. `./run package windows` installs the tools and runs this.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
work=$root/build/windows
libraries=$work/libraries
cross=(-G Ninja --log-level=WARNING -Wno-deprecated -DCMAKE_BUILD_TYPE=Release
  -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_VERSION=6.1
  -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
  -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres)

# Debian has no ZeroMQ for Windows, so its source package is built. The package lists for that are
# kept here, and the system's are left alone.
fetch_zeromq() (
  mkdir -p "$work/apt/"{sources,lists/partial}
  cd "$work/apt"
  shopt -s nullglob
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    grep -qsE 'debian-archive|debian\.org|/debian[/ ]' "$list" || continue
    sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"sources/${list##*/}"
  done
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/sources"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source zeromq3
  mv zeromq3-*/ "$work/zeromq"
)

build_libraries() {
  [[ -d $work/zeromq ]] || fetch_zeromq
  cmake -S "$work/zeromq" -B "$work/zeromq-build" "${cross[@]}" -DBUILD_SHARED=OFF -DBUILD_TESTS=OFF \
    -DENABLE_DRAFTS=OFF -DENABLE_WS=OFF -DENABLE_CURVE=ON -DWITH_LIBSODIUM=OFF -DWITH_LIBBSD=OFF \
    -DWITH_DOCS=OFF  -DZMQ_HAVE_IPC=OFF -DZMQ_WIN32_WINNT=0x0601 \
    -DCMAKE_CXX_FLAGS=-w -DCMAKE_C_FLAGS=-w
  cmake --build "$work/zeromq-build" --parallel "$(nproc)"
  mkdir -p "$libraries/"{include,lib}
  cp -r /usr/include/{flatbuffers,zmq.hpp} "$work/zeromq/include/zmq.h" "$libraries/include"
  cp "$work/zeromq-build/lib/libzmq.a" "$libraries/lib"
}

[[ -f $libraries/lib/libzmq.a ]] || build_libraries
cmake -S "$root/sdk/capture/windows" -B "$work/capture" "${cross[@]}" "-DLIBRARIES=$libraries"
cmake --build "$work/capture" --parallel "$(nproc)"

name=davit-capture-windows-x64
rm -rf "${work:?}/$name"
mkdir -p "$work/$name/licences"
cd "$work/$name"
cp -r "$work"/capture/bin/{davit_capture.dll,publish.exe} "$root/sdk/capture/include" \
  "$root"/sdk/capture/{python/davit_capture.py,csharp/DavitCapture.cs} "$root/samples/publishers" .
cp "$work/capture/capture/libdavit_capture.dll.a" davit_capture.lib
cp "$work/zeromq/debian/copyright" licences/zeromq.txt
cp "$work/zeromq/COPYING.LESSER" licences/zeromq-lgpl.txt
cd "$work"
cmake -E tar cf "../$name.zip" --format=zip "$name"
echo "Made build/$name.zip"
