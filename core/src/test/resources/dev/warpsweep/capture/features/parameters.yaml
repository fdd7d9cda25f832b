kernel: [indexes_parameter, points_at_parameter]
source: features.cu
grid: 4
block: 80
args:
  - name: w
    fields:
      - {name: of1, type: int32, value: 1}
      - {name: of2, type: int32, value: 2}
      - {name: of3, type: int32, value: 3}
      - {name: of4, type: int32, value: 4}
      - {name: of5, type: int32, value: 5}
      - {name: of6, type: int32, value: 6}
  - {name: in, type: int32, count: 320, fill: random}
  - {name: out, type: int32, count: 320}
