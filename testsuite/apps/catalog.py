"""The programs, and the sets of flags that each is built with."""

from dataclasses import dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"
LEVELS = {"own": "", "O2": "-O2", "O3": "-O3 -march=native", "Ofast": "-Ofast -march=native"}


@dataclass(frozen=True)
class App:
    name: str  # also that of its file in workloads/
    package: str  # Debian's source package
    own: str  # the optimization flags that its own build chooses for GCC
    sources: str  # patterns, of whose files only those that the workload needs are built
    flags: str = ""  # added at every level
    configure: str = ""  # a shell command, run once
    with_ofast: str = ""  # what it needs to be correct at that level

    @property
    def workload(self) -> Path:
        return next(WORKLOADS.glob(f"{self.name}.*"))

    def optimization(self, level: str) -> str:
        if level == "Ofast":
            return f"{LEVELS[level]} {self.with_ofast}".strip()
        return LEVELS[level] or self.own


_CONFIGURE = "sh ./configure --disable-dependency-tracking --disable-shared"

APPS = {app.name: app for app in (
    App("lapack", "lapack", "-O2",
        "SRC/la_*90 SRC/d[glopst]*.f SRC/d[bi]*.f SRC/d*.f90 SRC/i*.[fF] BLAS/SRC/[di]*.f* "
        "BLAS/SRC/lsame.f BLAS/SRC/xerbla.f INSTALL/dlamch.f",
        "-frecursive -Imodules",
        "mkdir modules && $FC -fsyntax-only -Jmodules SRC/la_constants.f90 SRC/la_xisnan.F90"),
    App("minpack", "minpack", "-O2", "*.f", "-std=legacy"),
    App("gsl", "gsl", "-O2",
        "blas/blas.c block/*.c cblas/[dix]*.c complex/*.c eigen/symm*.c err/*.c fft/*.c "
        "linalg/*.c matrix/*.c permutation/*.c sys/*.c vector/*.c wavelet/*.c",
        "-I. -DHAVE_CONFIG_H",
        f"{_CONFIGURE} && cp gsl_*.h $(ls */gsl_*.h) gsl && rm */test*.c"),
    App("flac", "flac", "-O3 -funroll-loops", "src/libFLAC/*.c",
        "-I. -Iinclude -Isrc/libFLAC/include -DHAVE_CONFIG_H -DNDEBUG",
        f"{_CONFIGURE} --disable-asm-optimizations --disable-sse --disable-avx --disable-ogg"),
    App("lame", "lame", "-O3 -ffast-math -funroll-loops", "libmp3lame/*.c",
        "-I. -Iinclude -Ilibmp3lame -DHAVE_CONFIG_H",
        f"{_CONFIGURE} --disable-nasm --disable-decoder --disable-frontend --disable-gtktest"
        " && sed -i /HAVE_XMMINTRIN_H/d config.h"),
    App("opus", "opus", "-O2", "celt/*.c silk/*.c silk/float/*.c src/*.c",
        "-I. -Iinclude -Icelt -Isilk -Isilk/float -DHAVE_CONFIG_H",
        f"{_CONFIGURE} --disable-asm --disable-intrinsics --disable-rtcd", "-DFLOAT_APPROX"),
    App("speexdsp", "speexdsp", "-O2", "libspeexdsp/*.c", "-I. -Iinclude -DHAVE_CONFIG_H",
        f"{_CONFIGURE} --disable-sse --disable-neon"),
    App("soundtouch", "soundtouch", "-Ofast", "source/SoundTouch/*.cpp",
        "-Iinclude -DSOUNDTOUCH_FLOAT_SAMPLES -DSOUNDTOUCH_DISABLE_X86_OPTIMIZATIONS",
        ": > include/soundtouch_config.h"),
    App("jpeg", "libjpeg-turbo", "-O3", "j*.c", "-I. -Iconfigured -DNDEBUG",
        "cmake -S . -B configured -DWITH_SIMD=0 -DWITH_TURBOJPEG=0"),
    App("webp", "libwebp", "-O2", "sharpyuv/*.c src/dec/*.c src/dsp/*.c src/enc/*.c src/utils/*.c",
        "-I. -Isrc -DHAVE_CONFIG_H -DNDEBUG",
        f"{_CONFIGURE} --disable-sse2 --disable-sse4.1 --disable-neon --disable-threading"),
    App("fann", "libfann", "-O2", "src/floatfann.c", "-Isrc/include -DFANN_NO_SEED"),
    App("fasttext", "fasttext", "-O3 -funroll-loops -march=native", "src/*.cc",
        "-Isrc -std=gnu++11 -pthread -DNDEBUG"),
    # Its headers need a vector unit to be named, but none of the files that use one is built.
    # A score of minus infinity stands for an impossible path.
    App("hmmer", "hmmer", "-O3", "src/*.c easel/e*.c",
        "-Isrc -Ieasel -DeslENABLE_SSE -DHAVE_STDINT_H -DHAVE_INTTYPES_H -DHAVE_UNISTD_H "
        "-DHAVE_SYS_TYPES_H -DHAVE_STRINGS_H -DHAVE_STRCASECMP",
        "for name in src/p7_config easel/esl_config; do sed -E"
        """ 's/#undef (\\w+_(VERSION|DATE|COPYRIGHT|LICENSE|URL))/#define \\1 ""/; /#undef/d'"""
        " $name.h.in > $name.h; done; rm src/*sse*.c easel/*sse*.c", "-fno-finite-math-only"),
    App("fasttree", "fasttree", "-O3 -finline-functions -funroll-loops", "fasttree.c",
        "-DNO_SSE -DUSE_DOUBLE -Dmain=fasttree_main -Dexit=fasttree_exit"),
)}
