/** Lengths are in millimetres and angles in radians, everywhere. */
export interface Point {
    x: number;
    y: number;
    z?: number;
}
export interface Layer {
    id: string;
    name: string;
    visible: boolean;
    locked: boolean;
    color: string;
}
export interface BaseEntity {
    id: string;
    layerId: string;
    visible: boolean;
    locked: boolean;
}
export interface Line extends BaseEntity {
    _tag: "Line";
    start: Point;
    end: Point;
}
export interface Circle extends BaseEntity {
    _tag: "Circle";
    center: Point;
    radius: number;
}
export interface Rectangle extends BaseEntity {
    _tag: "Rectangle";
    corner1: Point;
    corner2: Point;
}
export interface Polyline extends BaseEntity {
    _tag: "Polyline";
    points: Point[];
    closed: boolean;
}
export interface Arc extends BaseEntity {
    _tag: "Arc";
    center: Point;
    radius: number;
    startAngle: number;
    endAngle: number;
    clockwise: boolean;
}
/** An entity whose own fields the host carries without reading them. */
export interface OtherEntity extends BaseEntity {
    _tag: "Ellipse" | "Spline" | "Text" | "Dimension" | "Hatch" | "Block";
    [field: string]: unknown;
}
export type Entity = Line | Circle | Rectangle | Arc | Polyline | OtherEntity;
export interface Drawing {
    schemaVersion: 1;
    id: string;
    name: string;
    units: string;
    layers: Layer[];
    entities: Entity[];
    version: number;
}
export type Patch = {
    _tag: "AddEntity";
    entity: Entity;
} | {
    _tag: "UpdateEntity";
    id: string;
    entity: Entity;
} | {
    _tag: "RemoveEntity";
    id: string;
};
/** Feeds are in millimetres a minute. An arc's centre is absolute. */
export type Move = {
    _tag: "Rapid";
    to: Point;
} | {
    _tag: "Linear";
    to: Point;
    feed: number;
} | {
    _tag: "Arc";
    to: Point;
    center: Point;
    clockwise: boolean;
    feed: number;
} | {
    _tag: "Dwell";
    seconds: number;
} | {
    _tag: "Comment";
    text: string;
} | {
    _tag: "Cycle";
    cycle: string;
    to: Point;
    feed: number;
    peckDepth?: number;
    dwellSeconds?: number;
    retractHeight: number;
};
export interface Toolpath {
    id: string;
    name: string;
    toolId: string;
    spindleRpm: number;
    coolant: string | boolean;
    moves: Move[];
}
export interface Program {
    name: string;
    units: string;
    workOffset: string | number;
    toolpaths: Toolpath[];
}
/** The fields that every entity has: visible, unlocked, on the first layer. */
export declare function baseEntity(id: string): BaseEntity;
/** A drawing with the layer "layer-0" and no entities. */
export declare function emptyDrawing(id: string, name: string): Drawing;
export declare const cad: {
    baseEntity: typeof baseEntity;
    emptyDrawing: typeof emptyDrawing;
};
