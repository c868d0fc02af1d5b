# yaml-language-server: $schema=hand.schema.json
#
# The model's dimensions.yaml gives this hand's fingers, cords, drives and servos.
# Whatever is written here changes what that table says, as in `joints: {<knuckle>: {frictionloss: 0.002}}`.
version: 2
model: model
table: true
