// Davit as it is installed, away from the checkout.

#include "programs.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

/// A script gets the build tree as $1, and runs in a scratch folder.
std::string output_of(const std::string& script) {
  const system::ScratchFolder scratch;
  const Outcome outcome = shell("set -eu; source=$PWD; cd \"$2\"; export HOME=$PWD\n" + script,
                                {system::installation(), scratch.path()});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  return outcome.out;
}

/// Nothing in $prefix may load from the checkout, and the demo must score every exercise.
constexpr const char* main_job = R"sh(
  ldd "$prefix"/bin/* "$prefix"/lib/davit/*.so >loaded
  if grep -e "$source" -e 'not found' loaded; then exit 1; fi
  "$prefix"/bin/davit demo --no-serve --json --data data | grep -o '"state":"scored"' | wc -l
  (cd "$prefix/share/doc/davit/docs"; grep -oh '](\.\./[^)#]*' *.md | cut -c3- | xargs ls -d >/dev/null)
  "$prefix"/bin/davit verify --data data
  "$prefix"/bin/davit model list --data data
)sh";

const auto did_main_job =
    AllOf(HasSubstr("60\n"), HasSubstr("All is well"), HasSubstr("programme"));

TEST(Install, TheDebianPackageRunsTheDemoAndHasItsUnitManualAndCompletion) {
  const std::string out = output_of(std::string(R"sh(
    cpack --config "$1/CPackConfig.cmake" -G DEB -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip >/dev/null
    dpkg-deb -x davit_*.deb root; prefix=$PWD/root/usr
    dpkg-deb -f davit_*.deb Depends
    grep ExecStart "$prefix/lib/systemd/system/davit.service"
    gzip -dc "$prefix/share/man/man1/davit.1.gz"
    bash -c '. "$0/share/bash-completion/completions/davit"
             offer() { COMP_WORDS=("$0/bin/davit" "$@") COMP_CWORD=$#; _davit; echo "[${COMPREPLY[*]}]"; }
             offer ba; offer export x; offer bn learn --con; offer backup ""' "$prefix")sh") +
                                    main_job);
  EXPECT_THAT(out, did_main_job);
  EXPECT_THAT(out, AllOf(HasSubstr("libzmq5"), HasSubstr("libopencv-dnn"),
                         HasSubstr("ExecStart=/usr/bin/davit"), HasSubstr("davit export xapi"),
                         HasSubstr("[backup]\n[xapi]\n[--confidence]\n[]\n")));
}

TEST(Install, TheArchiveRunsTheDemoWhereverItIsPut) {
  EXPECT_THAT(output_of(std::string(R"sh(
    cpack --config "$1/CPackConfig.cmake" -G TGZ -B . >/dev/null
    mkdir "any where"; tar -xf davit-*.tar.gz -C "any where" --strip-components=1; prefix="$PWD/any where")sh") +
                        main_job),
              did_main_job);
}

TEST(Install, TheCaptureLibraryBuildsAloneAndIsFoundByCMakeAndPkgConfig) {
  Centre centre;
  const RunningHub hub(centre.data);
  output_of("hub=" + hub.endpoint() + R"sh(
    # With these, any search for another package is an error.
    absent=$(printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON ' PkgConfig fmt nlohmann_json pugixml simdjson tomlplusplus SQLite3 CLI11 GTest)
    cmake -S "$source" -B alone -G Ninja -DDAVIT_CAPTURE_ONLY=ON -DCMAKE_BUILD_TYPE=None $absent --no-warn-unused-cli
    cmake --build alone; cmake --install alone --prefix sdk; rm -r alone
    mkdir outside; cp "$source"/samples/publishers/publish.c* "$source"/samples/plugin/docking.cpp outside
    cat >outside/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(Outside CXX)
find_package(Davit 0.1 REQUIRED)
add_executable(publish publish.cpp)
target_link_libraries(publish Davit::capture)
add_library(docking MODULE docking.cpp)
target_link_libraries(docking Davit::plugin)
END
    cmake -S outside -B by-cmake -G Ninja -DCMAKE_PREFIX_PATH="$PWD/sdk"; cmake --build by-cmake
    by-cmake/publish "$hub"
    export PKG_CONFIG_PATH=$PWD/sdk/lib/pkgconfig
    cc outside/publish.c $(pkg-config --cflags --libs davit-capture) -o by-pkg-config
    echo '#include <davit/plugin.h>' | cc $(pkg-config --cflags davit-plugin) -fsyntax-only -xc -)sh");
  EXPECT_EQ(verdicts(centre.debrief("first-run"))[0], "pass");
}

}  // namespace
}  // namespace davit::test
