# Student: "Ann"
# Assignment: {"id": "a", "title": "Lab"}
# Answer: {"question": "1a", "text": "Two units", "time": \
# 1000000000000.0, "versions": [], "scenario": 1, "task": "tiny"}
# Answer: {"question": "", "text": "", "time": 0, "versions": [], \
# "scenario": 1, "task": "tiny"}
# Tasks: {"tiny": 2}
# Scenario: "eNp9VcuO4zYQvOsrGt7DXmTB9mTy0J4Wue4pmcMAg4FAUW2JY4oUSGq9i\
# uPvyAflx1KktJ7HenKwoW51FftRbAUVNJf0Zy-\
# 0JjZ2bDvaW0eDGNhlorZjKOkz3fz7zw05DsqIHO9HR5_Xo1HB01E5bqieqBOmofgDcM8\
# ygMIFn5O3FDoRiL-ym-jIqu1CRqQ8CTp2VjOZsa_ZFfTHaEgFMIaO1uvghOREKDuWB2I\
# hO5LWOXArawq668ARaQzxN3ZSeQav3RPSw7nGhvkV8lE9m0DWoAQwNEXmmZuSNllvG9Y\
# l9cIdtlmPE5ThEiyDY8-oXDUsNOy9s32JRHU05j6UdHL26Eu6yZGWHnszP4cOWNQV-\
# YvbnLRoZ2RshTxw8LN5TsfYp7mcC7nwiFIi-WASpTaXdLvdJZO_SRVEsG4qabtJLmU6V\
# atXrhdJzDCMSZl2Zly_InnY5LTNafeY3r1me7h5fAeBQn--iti-h_jlavjt1fCfwP4e4\
# tfHpSDT2OOlbUS1EmjTXugkg8EGjFzZngM7P9fNpql8sAPCHuaBxP-Zzg9QROUxd5EGt\
# 3S2r4UWRvKzSzrm4Y35A65hKaYqQHYvEpydb0MhppSoeRF58V2JFk1lLKT-\
# 7Ds6Ffit0wfcvtj4YvP47HjDB40M1kTYSdom6gNdNMJNUaqjk1z5JNdG-\
# SerTMhjDcqnZL1qDVYBulYLeVgany-FajHFM3a35CMGOf9lzZxdTq1QwG-LzTmzuJtx5\
# jEB7I-\
# WKylc1GzE4eZaP7oES0TtZRTbZKqvXI1D1Dz5cxaRadBS4w7xMvO775KHfnqB4L8XTRH\
# d399fnov74ofnL_8DLYrrz6DE3lIm9fLkxrhb2Tnr1s-\
# bC82dfGDsE6GHDvt0GHWcQSoqblElxbD0CsuK0R2tAGhidxM7uyqRpqBzhnfQdLbGDEa\
# NoZ8OuBslPVkdzvAmCLwjJIVdt6zn9IZ9DD9n2EN1VIEX_aDROtptcHjPrainsNgxnQE\
# TMPGepBNphyFY21TzdyNm81uSCOTw8eM5-zDvVWxH423sxGlVT1WscBWV-ZjTSoTVsoG\
# iZUTPsFdYr9MKdvo8wBHcyDDDNHCEzlKjlXWqVeYlIH2vouP3WQN0l9OXTySaBt-\
# o1J1XzVmds_8AXm4lIg"
# Scenario: \
# "eNp9Vcty2zAMvOsrcOtF1thJ04duuffU5pCZTEZDUbDEmCI1JBXHTf0d_aD-\
# WJeUaieO00MyAggsgcUSDipoLulHL7QmNnZsO1pbR4MY2GWitmMo6Zou__y-\
# JMdBGZHjfHR0vRiNCp62ynFD9Y46YRqKf0hcswyAcMHn5C2FTgTiR3Y72rJqu5ARKU-C\
# tp3VTGbsa3YFfR8NqQDE0NFiEZyQnABlx3JDLGRH0joHbGVNQTcdMCKMIX5iJ5Vn4No1\
# oTzca2yYjlCP6tkEsgYtAKEpMs_clLTMetuwLqkXbrPKetygDJdAGRx7RueqYaFhr53t\
# SxSqozHxUNKzs1tf0mWOsvTYm-\
# k7dMhFXxG_uMpJi3bKjFTIDQc_mft0jX2Y2jmAC48oJZIPJlGiuaSr1UUy-\
# UmqIIJ1u5JWy-RSplO1euV6UcSUhjEp006Ii1cgd8ucVjld3Kez12h3l_fvZKDRT2czV\
# u9lfD4bfnU2_CPQ38v4cj83ZBq7PdBGVCsBmtZCJxkMNmDkyvYc2PmpbzZN5YMdEHY3D\
# ST-n-\
# D8AEVUHnMXaXAzs30ttDCSjy7pmIcT801ew1LsqgDZvShwcp6GQkypUPMi8uA7Ey2ayl\
# hI_ejbOhX41OkDXl8kvljeHx0neNDIYE1Me5a2ifoAi0a4XZTq6CRXPsm1Uf7BKhPy2I\
# PyqVivWoNVANZqITcz8fncqBa7eMfFFfmYg5p_WjNVl1MrFPJXxXKfWbzNOPNYAPZHy5\
# UULmo25uHlWj-6lJaA2sMoVslUj1yNQ9Q8-\
# X0WM9OgpcYb4nnmN_8kD_30AsG_Zk0R3d7eHr6L2-LN97f_pBbF-\
# W9AYm8pk7h8dmPcreycdYvj5gK5Ox8Y-0ToocM-HUYdZ5CailtUSTHMXGFZMdjRCglNZ\
# Dehs6sSaAraZziDprPFdIh7R4gHW21exPt4wh5qeN5n2Dh1nLcX_aBBEl0scU3Prah3Y\
# bbjxQO4NvFFJOx5f7XWNtX0IxGv_pr0gNl_-LDP_gIlh-yj"
# End of the homework. A copy of its last scenario follows.
title: Small enough for paper
about: A 3×3 retina, four A-units wired by hand and perfect parts, so that every weight
  is a whole number. Run it with --trace and check each correction. This is an exercise
  of ours, not an experiment on record.
seed: 0
model: mark1
machine:
  preset: ideal
  from: null
  retina: {rows: 3, columns: 3, threshold: 0.5, lag: null, sockets: null}
  projection: null
  association:
    units: 512
    excitatory: 10
    inhibitory: 10
    threshold: 2
    wiring:
    - excitatory: [0, 1, 2]
      inhibitory: [3]
    - excitatory: [0, 3, 6]
      inhibitory: [1]
    - excitatory: [0, 7]
      inhibitory: [5]
    - excitatory: [4, 6, 7]
      inhibitory: [8]
    window: null
    bias: false
  potentiometers:
    end_stops: [null, null]
    speed_spread: 0.0
    imbalance: 0.0
    creep: 0.0
    creep_spread: 0.0
    decay_time: null
    decay_spread: 0.0
    retention: null
    retention_spread: 0.0
    read_noise: 0.0
    write_noise: 0.0
    start: [0.0]
    start_spread: 0.0
  response: {coding: binary, source_sets: disjoint, decision: sign, feedback: false,
    delay: 0.25 s, dead_zone: 0.0, gain: 1.0}
operator: {change_card: 2 s, exposure: 0.5 s, glance: 0.1 s, give_up: 10 s}
cards:
  classes:
    T:
    - bitmap: |
        XXX
        .X.
        .X.
    L:
    - bitmap: |
        X..
        X..
        XXX
training: {rule: error-correction, system: alpha, pulse: 1 s, handicap: 0.0, order: listed,
  trainer_error: 0.0}
steps:
- fault: {kind: jolt}
- train: {until: perfect}
- test: {}
probe: {samples: 200, megabytes: 200.0, planned_steps: 2, good_enough: 0.9, deck: ''}
# mark1 console: {"by_hand": [0], "at": [0, 1], "name": "tiny", "whole": true, "typed": false, "origin": "tiny", "about": "Classes T, L; added fault {kind: jolt}"}
