# A submission to OSS-Fuzz adds its own homepage, main_repo and primary_contact.
language: c++
fuzzing_engines:
  - libfuzzer
sanitizers:
  - address
architectures:
  - x86_64
