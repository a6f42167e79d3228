plugins {
    id("com.android.application")
}

val repository = rootDir.resolve("../..").normalize()
val binding = repository.resolve("samples/jvm")

// Without this check the app would build, and never suggest anything.
val modelBundle = file("src/main/assets/mobile.ecb")
if (!modelBundle.isFile) {
    throw GradleException(
        "The keyboard's bundle is missing. Make it with: " +
            "edge-compose export --preset mobile --single-file -o \"$modelBundle\""
    )
}

val jsonFolder = rootDir.resolve(providers.gradleProperty("jsonInclude").get())
if (!jsonFolder.resolve("nlohmann/json.hpp").isFile) {
    throw GradleException(
        "There is no nlohmann/json.hpp in $jsonFolder. Install nlohmann/json, and name the " +
            "folder that holds nlohmann/ with -PjsonInclude=FOLDER or in gradle.properties."
    )
}

// These must go with every copy of the library and the bundle.
val noticeAssets = layout.buildDirectory.dir("generated/notices").get().asFile
val copyNotices = tasks.register<Sync>("copyNotices") {
    from(repository.resolve("LICENSE"), repository.resolve("NOTICE"))
    from(repository.resolve("native/api/sdk/licenses"))
    into(noticeAssets.resolve("licenses"))
}
tasks.named("preBuild") { dependsOn(copyNotices) }

android {
    namespace = "edgecompose.ime"
    compileSdk = 36
    ndkVersion = "28.2.13676358"

    defaultConfig {
        applicationId = "edgecompose.ime"
        minSdk = 24
        targetSdk = 36
        versionCode = 1
        versionName = "1.0"

        // Phones, and the emulator.
        ndk { abiFilters += listOf("arm64-v8a", "x86_64") }

        externalNativeBuild {
            cmake {
                arguments += listOf(
                    "-DEC_ONNXRUNTIME=OFF",
                    "-DEC_JSON_INCLUDE=${jsonFolder.invariantSeparatorsPath}",
                    // Also in a debug APK: unoptimised kernels cannot keep up with typing.
                    "-DCMAKE_BUILD_TYPE=Release",
                    // Two libraries use it.
                    "-DANDROID_STL=c++_shared",
                )
                targets += listOf("edge_compose", "edge_compose_jni")
            }
        }
    }

    externalNativeBuild {
        cmake {
            path = binding.resolve("CMakeLists.txt")
            version = "3.22.1"
        }
    }

    sourceSets.getByName("main").java.srcDir(binding.resolve("src"))
    sourceSets.getByName("main").assets.srcDir(noticeAssets)

    // The bundle is mapped where it lies in the APK.
    androidResources { noCompress += "ecb" }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_1_8
        targetCompatibility = JavaVersion.VERSION_1_8
    }

    buildTypes {
        release {
            isMinifyEnabled = true
            proguardFiles(
                getDefaultProguardFile("proguard-android-optimize.txt"),
                binding.resolve("proguard-rules.pro"),
                "proguard-rules.pro",
            )
        }
    }
}
