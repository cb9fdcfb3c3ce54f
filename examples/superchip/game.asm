; A game whose page zero is full, so the driver keeps its state in a Superchip (F8SC). Fire plays a laser over the tune.
;
;   vcsnd export ../tune.vcsnd ../effects.vcsnd --optimize balanced --size 8k --cartridge-ram superchip --format dasm -o sound
;   dasm game.asm -f3 -Isound -ogame.bin

    processor 6502

VSYNC   = $00
VBLANK  = $01
WSYNC   = $02
COLUBK  = $09
INPT4   = $0C
INTIM   = $284
TIM64T  = $296
BANK0   = $FFF8

STRIPES = 48                    ; of four lines each

    seg.u variables
    org $80
was_firing  ds 1
clock       ds 1
stripes     ds STRIPES          ; made anew in each frame, after the sound, so the driver can borrow them
level       ds 68
stack       ds 10
    include "vcsnd_vars.asm"    ; it reserves nothing here

vcsnd_temp = stripes
    if VCSND_TEMP_SIZE > STRIPES
        echo "the sound driver needs more scratch bytes than the stripes have"
        err
    endif

    seg code
    org $0000
    rorg $F000
    ds 256, $FF                 ; the Superchip hides each bank's first page
wake
    bit BANK0
    cld
    ldx #$FF
    txs
    lda #0
    sta was_firing
    ldx #$28
clear_tia
    sta $04,x
    dex
    bpl clear_tia
    jsr vcsnd_init
    lda #SOUND_TUNE
    jsr vcsnd_play

frame
    lda #%1110
sync
    sta WSYNC
    sta VSYNC
    lsr
    bne sync
    lda #43
    sta TIM64T

    lda INPT4
    eor #$FF
    tay
    bpl fire_read
    bit was_firing
    bmi fire_read
    sta was_firing
    lda #SOUND_LASER
    ldx #1
    jsr vcsnd_play
    ldy was_firing
fire_read
    sty was_firing
    jsr vcsnd_update

    inc clock
    ldy clock
    ldx #STRIPES - 1
make_stripe
    sty stripes,x
    iny
    dex
    bpl make_stripe
blanking
    lda INTIM
    bne blanking
    sta WSYNC
    sta VBLANK

    ldx #STRIPES - 1
draw_stripe
    lda stripes,x
    sta COLUBK
    sta WSYNC
    sta WSYNC
    sta WSYNC
    sta WSYNC
    dex
    bpl draw_stripe
    lda #2
    sta VBLANK
    ldx #30
overscan
    sta WSYNC
    dex
    bne overscan
    jmp frame

    include "vcsnd_code.asm"

    org $0FFA
    rorg $FFFA
    .word wake, wake, wake

; The console may wake in this bank, which is free for the rest of the game.
    org $1000
    rorg $F000
    ds 256, $FF
    bit BANK0

    org $1FFA
    rorg $FFFA
    .word wake, wake, wake
