; A small game with music, effects and an engine. Up leaves the title. Left and right steer, fire shoots,
; and down drops a bomb.
;
;   vcsnd export sounds.vcsnd ../tune.vcsnd --format dasm -o sound
;   dasm game.asm -f3 -Isound -ogame.bin
;
; Each line that concerns sound is marked SOUND.

    processor 6502

VSYNC   = $00
VBLANK  = $01
WSYNC   = $02
COLUP0  = $06
COLUP1  = $07
COLUBK  = $09
INPT4   = $0C
RESP0   = $10
GRP0    = $1B
GRP1    = $1C
ENAM0   = $1D
HMP0    = $20
HMOVE   = $2A
SWCHA   = $280
INTIM   = $284
TIM64T  = $296

SKY_ROWS = 80                   ; of two lines each
TOP_SPEED = 30
FADE_FRAMES = 32

    seg.u variables
    org $80
ship_x      ds 1
rock_x      ds 1
rock_y      ds 1
beam_x      ds 1
beam_frames ds 1
flash       ds 1
speed       ds 1
fade        ds 1                ; negative at the title, then counting down to the game
released    ds 1                ; the controls that were up in the last frame
pushed      ds 1                ; fire, right, left, down, up from bit 7, where newly pushed
    include "vcsnd_vars.asm"    ; SOUND
vcsnd_temp  ds VCSND_TEMP_SIZE  ; SOUND: any scratch bytes of the game's would do

    seg code
    org $F000
start
    cld
    ldx #$FF
    txs
    stx released
    stx fade
    lda #0
    sta beam_frames
    sta flash
    sta speed
    ldx #$28
clear_tia
    sta $04,x
    dex
    bpl clear_tia
    lda #$0E
    sta COLUP0
    lda #$28
    sta COLUP1
    lda #76
    sta ship_x
    sta rock_x
    lda #SKY_ROWS
    sta rock_y

    jsr vcsnd_init              ; SOUND
    lda #SOUND_TITLE            ; SOUND
    jsr vcsnd_play              ; SOUND

frame
    lda #%1110                  ; three lines of VSYNC
sync
    sta WSYNC
    sta VSYNC
    lsr
    bne sync
    lda #43
    sta TIM64T

    jsr read_joystick
    lda fade
    beq playing
    jsr title
    jmp moved
playing
    jsr steer
    jsr attack
    jsr drop_rock
moved
    jsr vcsnd_update            ; SOUND
    lda vcsnd_cue               ; SOUND
    beq no_cue
    sta flash
    lda #0
    sta vcsnd_cue               ; SOUND
no_cue
    jsr place_objects
blanking
    lda INTIM
    bne blanking
    jsr draw
    jmp frame

read_joystick
    lda INPT4
    asl
    lda SWCHA
    ror
    tay
    eor #$FF
    and released
    sta pushed
    sty released
    rts

title
    lda fade
    bpl fade_out
    lda pushed
    and #%00001000
    beq title_done
    lda #FADE_FRAMES
    sta fade
fade_out
    dec fade
    beq start_game
    lda fade
    lsr
    jmp vcsnd_song_volume       ; SOUND
start_game
    lda #15
    jsr vcsnd_song_volume       ; SOUND
    lda #SOUND_FANFARE          ; SOUND
    jsr vcsnd_play              ; SOUND
    lda #SOUND_TUNE             ; SOUND: it waits for the fanfare's end
    jsr vcsnd_play              ; SOUND
title_done
    rts

steer
    lda released
    asl
    asl
    bpl go_left
    bcc go_right
    lda speed
    beq set_speed
    dec speed
    bpl set_speed
go_left
    lda ship_x
    cmp #5
    bcc speed_up
    dec ship_x
    bne speed_up
go_right
    lda ship_x
    cmp #148
    bcs speed_up
    inc ship_x
speed_up
    lda speed
    cmp #TOP_SPEED
    beq set_speed
    inc speed
    cmp #0
    bne set_speed
    lda #SOUND_ENGINE           ; SOUND
    ldx #0                      ; SOUND
    jsr vcsnd_play              ; SOUND
set_speed
    lda speed                   ; SOUND
    jmp vcsnd_set_speed         ; SOUND

attack
    lda pushed
    bmi shoot
    and #%00010000
    beq attacked
    lda #14
    sta flash
    lda #SOUND_BOMB             ; SOUND
    ldx #0                      ; SOUND: on the engine's channel
    stx rock_y
    jmp vcsnd_play              ; SOUND
shoot
    lda #4
    sta beam_frames
    lda ship_x
    clc
    adc #4
    sta beam_x
    sec
    sbc rock_x
    cmp #9
    lda #SOUND_SHOT             ; SOUND
    bcs play_effect
    lda #SOUND_HIT              ; SOUND
    ldx #0
    stx rock_y
play_effect
    ldx #1                      ; SOUND: priorities settle which effect keeps the channel
    jsr vcsnd_play              ; SOUND
attacked
    rts

drop_rock
    dec rock_y
    bpl dropped
    lda #SKY_ROWS
    sta rock_y
    lda rock_x
    clc
    adc #45
    and #127
    ora #8
    sta rock_x
dropped
    rts

place_objects
    lda ship_x
    ldx #0
    jsr place
    lda rock_x
    inx
    jsr place
    lda beam_x
    inx
    jsr place
    sta WSYNC
    sta HMOVE
    rts

; Puts object X at pixel A.
place
    sta WSYNC
    sec
coarse
    sbc #15
    bcs coarse
    eor #7
    asl
    asl
    asl
    asl
    sta HMP0,x
    sta RESP0,x
    rts

draw
    ldx #0
    ldy beam_frames
    beq no_beam
    dec beam_frames
    ldx #2
no_beam
    sta WSYNC
    sta VBLANK
    stx ENAM0
    lda flash
    sta COLUBK
    beq no_flash
    dec flash
no_flash
    ldx #SKY_ROWS
sky
    txa
    sec
    sbc rock_y
    cmp #7
    bcc rock_row
    lda #0
rock_row
    tay
    lda rock,y
    sta WSYNC
    sta GRP1
    sta WSYNC
    dex
    bne sky
    stx GRP1
    stx ENAM0
    ldx #7
ship_row
    lda ship,x
    sta WSYNC
    sta GRP0
    sta WSYNC
    dex
    bpl ship_row
    lda #$C4
    sta COLUBK
    ldx #17
    jsr skip_lines
    lda #2
    sta VBLANK
    ldx #29
skip_lines
    sta WSYNC
    dex
    bne skip_lines
    rts

rock
    .byte %00000000, %00111100, %01111110, %11111111, %11111110, %01111110, %00011100
ship
    .byte %00000000, %10100101, %11111111, %01111110, %00111100, %00011000, %00011000, %00011000

    include "vcsnd_code.asm"    ; SOUND

    org $FFFA
    .word start, start, start
